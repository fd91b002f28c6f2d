package tsfile

// A page of very many fields is given out in parts of maxPieceCells, to bound
// memory. Each part decodes the whole page again, so there are few.
const (
	maxPieceCells = 2 << 20
	maxPageParts  = 16
)

// alignedScan is the place of a Scanner in the pages in hand of an aligned device.
type alignedScan struct{ row, rows int }

// nextAlignedPiece returns the next time page with its value pages. At the
// device's end it returns none.
func (s *Scanner) nextAlignedPiece() (piece, error) {
	times, at := &s.series[0], &s.aligned
	for at.row == at.rows {
		var err error
		switch {
		case !times.walk.done():
			err = s.nextAlignedPages()
		case times.chunk < len(times.chunks):
			err = s.openAlignedChunks()
		default:
			s.device = nil
			return piece{}, s.checkAllPaired()
		}
		if err != nil {
			return piece{}, err
		}
	}
	rows := min(at.rows-at.row, max(maxPieceCells/(len(s.fields)+1), at.rows/maxPageParts+1))
	p := piece{device: s.device.ID, from: at.row, to: at.row + rows, pages: s.pages}
	p.cells = rows * (len(s.fields) + len(p.device))
	for i := range p.pages {
		p.cells += p.pages[i].textCells()
	}
	at.row += rows
	return p, nil
}

// openAlignedChunks opens the next time chunk and the value chunks that go with
// it. They pair by position, unless a field was left out of some chunk groups.
func (s *Scanner) openAlignedChunks() error {
	times := &s.series[0]
	group := times.chunks[times.chunk]
	for i := range s.series {
		series := &s.series[i]
		series.walk = pageWalk{}
		if len(series.chunks) != len(times.chunks) {
			series.skipEmptyChunks()
			if series.chunk == len(series.chunks) || series.chunks[series.chunk].start > group.end {
				continue
			}
		}
		entry := series.chunks[series.chunk]
		series.chunk++
		if entry.count == 0 {
			continue
		}
		if entry.start < group.start || entry.end > group.end {
			return errUnpaired(entry)
		}
		if s.wants(group.summary) {
			if err := s.openChunk(series, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *seriesScan) skipEmptyChunks() {
	for s.chunk < len(s.chunks) && s.chunks[s.chunk].count == 0 {
		s.chunk++
	}
}

func (s *Scanner) checkAllPaired() error {
	for i := range s.series {
		series := &s.series[i]
		series.skipEmptyChunks()
		if series.chunk < len(series.chunks) {
			return errUnpaired(series.chunks[series.chunk])
		}
	}
	return nil
}

func errUnpaired(entry chunkEntry) error {
	return errDamagedAt(entry.offset, "a chunk of values has no chunk of times")
}

// nextAlignedPages steps to the next page of every open chunk.
func (s *Scanner) nextAlignedPages() error {
	times := &s.series[0]
	s.pages, s.aligned = s.pages[:0], alignedScan{}
	for i := range s.series {
		series := &s.series[i]
		if series.walk.done() {
			continue
		}
		var err error
		if series.page, err = series.walk.nextPage(s.r); err != nil {
			return err
		}
		if times.walk.done() && series.walk.whole.count != 0 {
			return errDamagedAt(series.page.offset, "a page of values has no page of times")
		}
		if s.wants(series.page.summary) {
			s.pages = append(s.pages, piecePage{storedPage: series.page, field: series.field, since: s.since, until: s.until})
		}
	}
	if s.wants(times.page.summary) {
		s.aligned.rows = times.page.count
	}
	return nil
}
