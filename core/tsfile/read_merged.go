package tsfile

import (
	"math"
	"slices"
)

// mergedScan is the place of a Scanner in a device that is not aligned, whose pages
// in hand cover a stretch of time.
type mergedScan struct {
	cells int     // in the stretch, at a guess
	last  bool    // no stretch follows
	from  int64   // the first time of the next part
	ends  []int64 // the last time of each part that remains
	part  []piecePage
}

// nextMergedPiece returns the next part of a stretch, which is usually all of it.
func (s *Scanner) nextMergedPiece(cells int) (p piece, err error) {
	at, width := &s.merged, len(s.fields)+len(s.device.ID)
	if len(at.ends) == 0 {
		if err := s.nextStretch(cells, width); err != nil {
			return p, err
		}
		if at.ends, err = s.partEnds(width); err != nil {
			return p, err
		}
		at.from = math.MinInt64
	}
	at.part = append(at.part[:0], s.pages...)
	for i := range at.part {
		page := &at.part[i]
		page.since, page.until = max(page.since, at.from), min(page.until, at.ends[0])
	}
	p = piece{device: s.device.ID, pages: at.part, cells: at.cells}
	at.from, at.ends = at.ends[0]+1, at.ends[1:]
	if len(at.ends) > 0 {
		p.cells = maxPieceCells
	} else if at.last {
		s.device = nil
	}
	return p, nil
}

// nextStretch takes the pages for about so many cells. A page that reaches past the
// stretch stays for the next. Each stretch adds at least as many values as stay, so
// that decoding pages again at most doubles the work.
func (s *Scanner) nextStretch(cells, width int) error {
	s.pages = slices.DeleteFunc(s.pages, func(page piecePage) bool { return page.until == s.until })
	at, stayed := &s.merged, 0
	for i := range s.pages {
		page := &s.pages[i]
		page.since = page.until + 1
		stayed += page.count
	}
	cellsPerValue := 1 + width/(len(s.series)+1) // if the series share their times
	at.cells = 0
	until, err := s.takePagesUntil(math.MinInt64, cellsPerValue)
	for err == nil && until < s.until && at.cells < max(1, cells, stayed*cellsPerValue) {
		until, err = s.takePagesUntil(s.earliestEnd(), cellsPerValue)
	}
	for i := range s.pages {
		page := &s.pages[i]
		page.until = s.until
		if page.end > until {
			page.until = max(until, page.since)
		}
	}
	at.last = until == s.until
	return err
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

// takePagesUntil adds every page that starts by a time to the stretch. It returns the
// time up to which the stretch is then complete.
func (s *Scanner) takePagesUntil(time int64, cellsPerValue int) (complete int64, err error) {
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
			s.merged.cells += series.page.count*cellsPerValue + series.page.textCells()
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
