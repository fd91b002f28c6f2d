package tsfile

import "math"

// Series that share no times make a row for each value, so a stretch of many may
// hold far more cells than values. Past maxStretchCells its rows are counted, and
// it is given out in parts.
const maxStretchCells = 8 * maxPieceCells

// partEnds returns the last time of each part of the stretch in hand. Each part
// decodes all its pages, and so has at least as many cells as those have values.
func (s *Scanner) partEnds(width int) ([]int64, error) {
	var values, mostRows int64
	for i := range s.pages {
		values += int64(s.pages[i].count)
	}
	if values*int64(width) <= maxStretchCells {
		return []int64{math.MaxInt64}, nil
	}
	var distinct []*piecePage
	seen := map[summary]bool{} // pages that agree in count, start and end nearly always share their times
	for i := range s.pages {
		page := &s.pages[i]
		if key := (summary{count: page.count, start: page.start, end: page.end}); !seen[key] {
			seen[key], distinct, mostRows = true, append(distinct, page), mostRows+int64(page.count)
		}
	}
	var ends []int64
	if mostRows*int64(width) > maxStretchCells {
		times, err := s.unitedTimes(distinct)
		if err != nil {
			return nil, err
		}
		rows := int(max(values, maxPieceCells)/int64(width)) + 1
		for row := rows; row < len(times); row += rows {
			ends = append(ends, times[row-1])
		}
	}
	return append(ends, math.MaxInt64), nil
}

// unitedTimes returns the rising times at which any of the pages has a value to keep.
func (s *Scanner) unitedTimes(pages []*piecePage) (united []int64, err error) {
	var decoder valueDecoder
	var body []byte
	var times, spare []int64
	for _, stored := range pages {
		page := *stored
		if body, err = s.r.cache.appendRange(body[:0], page.offset, page.offset+int64(page.stored)); err != nil {
			return nil, err
		}
		page.body = body
		if times, _, err = decoder.pointTimes(times, &page); err != nil {
			return nil, err
		}
		merged, rest := spare[:0], united
		for _, time := range times {
			if time < page.since || time > page.until || len(merged) > 0 && time <= merged[len(merged)-1] {
				continue
			}
			n := 0
			for n < len(rest) && rest[n] <= time {
				n++
			}
			merged = append(merged, rest[:n]...)
			if n == 0 || rest[n-1] != time {
				merged = append(merged, time)
			}
			rest = rest[n:]
		}
		merged = append(merged, rest...)
		united, spare = merged, united
	}
	return united, nil
}
