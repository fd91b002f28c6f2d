package tsfile

import "slices"

// putRows appends the rows of src from start up to end, after as many nulls as make
// the first of them row at.
func (c *Column) putRows(at int, src *Column, start, end int) {
	c.padWithNulls(at)
	if len(src.Null) > 0 {
		c.Null = append(paddedWith(c.Null, at, false), src.Null[start:end]...)
	} else if len(c.Null) > 0 {
		c.Null = paddedWith(c.Null, at+end-start, false)
	}
	switch {
	case c.Type.IsBinary():
		shift := uint32(len(c.Data)) - src.start(start)
		c.Data = append(c.Data, src.Data[src.start(start):src.Ends[end-1]]...)
		for _, e := range src.Ends[start:end] {
			c.Ends = append(c.Ends, e+shift)
		}
	case c.Type.IsFloat():
		c.Floats = append(c.Floats, src.Floats[start:end]...)
	default:
		c.Ints = append(c.Ints, src.Ints[start:end]...)
	}
}

func (c *Column) padWithNulls(rows int) {
	have := c.Len()
	if have >= rows {
		return
	}
	c.Null = paddedWith(paddedWith(c.Null, have, false), rows, true)
	switch {
	case c.Type.IsBinary():
		c.Ends = paddedWith(c.Ends, rows, uint32(len(c.Data)))
	case c.Type.IsFloat():
		c.Floats = paddedWith(c.Floats, rows, 0)
	default:
		c.Ints = paddedWith(c.Ints, rows, 0)
	}
}

func paddedWith[T any](s []T, n int, value T) []T {
	have := len(s)
	s = slices.Grow(s, n-have)[:n]
	for i := have; i < n; i++ {
		s[i] = value
	}
	return s
}
