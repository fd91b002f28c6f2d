package tsfile

import (
	"math"
	"slices"
)

// nextMergedPiece returns the pages for the next stretch of time of a device that
// is not aligned. A page that reaches past the stretch stays for the next piece.
// Each piece adds at least as many values as stay, so that decoding pages again at
// most doubles the work.
func (s *Scanner) nextMergedPiece(cells int) (piece, error) {
	s.pages = slices.DeleteFunc(s.pages, func(page piecePage) bool { return page.until == s.until })
	p, stayed := piece{device: s.device.ID}, 0
	for i := range s.pages {
		page := &s.pages[i]
		page.since = page.until + 1
		stayed += page.count
	}
	// A value is taken to fill one of the device's columns in a row of the table.
	cellsPerValue := 1 + (len(s.fields)+len(p.device))/(len(s.series)+1)
	until, err := s.takePagesUntil(math.MinInt64, &p, cellsPerValue)
	for err == nil && until < s.until && (p.cells == 0 || p.cells < max(cells, stayed*cellsPerValue)) {
		until, err = s.takePagesUntil(s.earliestEnd(), &p, cellsPerValue)
	}
	for i := range s.pages {
		page := &s.pages[i]
		if page.until = s.until; page.end > until {
			page.until = max(until, page.since)
		}
	}
	if p.pages = s.pages; until == s.until {
		s.device = nil
	}
	return p, err
}

// earliestEnd is the first time at which a page in hand ends.
func (s *Scanner) earliestEnd() int64 {
	end := int64(math.MaxInt64)
	for i := range s.series {
		if page := &s.series[i].page; page.count > 0 {
			end = min(end, max(page.start, page.end))
		}
	}
	return end
}

// takePagesUntil adds every page that starts by a time to the piece. It returns the
// time up to which the piece is then complete.
func (s *Scanner) takePagesUntil(time int64, p *piece, cellsPerValue int) (complete int64, err error) {
	complete = s.until
	for i := range s.series {
		series := &s.series[i]
		for {
			if series.page.count == 0 {
				if err := s.nextWantedPage(series); err != nil {
					return 0, err
				}
			}
			if series.page.count == 0 {
				break
			}
			if series.page.start > time {
				complete = min(complete, series.page.start-1)
				break
			}
			s.pages = append(s.pages, piecePage{storedPage: series.page, field: series.field, since: s.since})
			p.cells += series.page.count*cellsPerValue + series.page.textCells()
			series.page.count = 0
		}
	}
	return complete, nil
}

// nextWantedPage puts the series' next page in the time range in hand, if it has one.
func (s *Scanner) nextWantedPage(series *seriesScan) (err error) {
	for err == nil && !s.wants(series.page.summary) {
		series.page.count = 0
		switch {
		case !series.walk.done():
			series.page, err = series.walk.nextPage(s.r)
		case series.chunk == len(series.chunks):
			return nil
		default:
			if entry := series.chunks[series.chunk]; s.wants(entry.summary) {
				err = s.openChunk(series, entry)
			}
			series.chunk++
		}
	}
	return err
}
