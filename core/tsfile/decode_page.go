package tsfile

import "slices"

// times decodes the page's count of times. Times rise, so no encoding has them in
// less than a bit each, and that bounds every column of the page.
func (d *valueDecoder) times(dst []int64, page *piecePage, e Encoding, data []byte) ([]int64, error) {
	if page.count == 0 || page.count > 8*len(data) {
		return dst, errDamagedAt(page.offset, "a page has fewer times than its statistics say")
	}
	if page.count > maxPageBytes/8 {
		return dst, errPageTooLarge(page.offset)
	}
	times := Column{Ints: dst}
	err := d.values(&times, &piecePage{storedPage: storedPage{summary: page.summary, kind: Int64, encoding: e, offset: page.offset}}, data)
	if err != nil {
		return times.Ints, err
	}
	return times.Ints, checkTimes(page, times.Ints)
}

// timePage decodes the time page of an aligned device.
func (d *valueDecoder) timePage(dst []int64, page *piecePage) ([]int64, error) {
	data, err := d.decompress(page)
	if err != nil {
		return dst, err
	}
	return d.times(dst, page, page.encoding, data)
}

// pointTimes decodes the times of a page that has its own, whose encoding is recorded
// nowhere, and returns the values still encoded.
func (d *valueDecoder) pointTimes(dst []int64, page *piecePage) (times []int64, values []byte, err error) {
	data, err := d.decompress(page)
	if err != nil {
		return dst, nil, err
	}
	in := cursor{data: data}
	times, err = d.times(dst, page, TS2Diff, in.bytes(in.uvar()))
	return times, in.bytes(in.left()), err
}

// valuePage decodes a value page of an aligned device into a row for each time.
func (d *valueDecoder) valuePage(dst *Column, page *piecePage, times []int64) error {
	rows := len(times)
	data, err := d.decompress(page)
	if err != nil {
		return err
	}
	in := cursor{data: data}
	stated, present := in.i32(), in.bytes((rows+7)/8)
	if in.bad || stated != rows || page.count == 0 || page.count > rows {
		return errDamagedAt(page.offset, "a page of values does not match its page of times")
	}
	if err := d.checkedValues(dst, page, in.bytes(in.left())); err != nil {
		return err
	}
	if page.count == rows && !slices.ContainsFunc(present[:rows/8], func(b byte) bool { return b != 0xFF }) {
		return checkPlaces(page, times, nil)
	}
	dst.Null = resized(dst.Null, rows)
	count := 0
	for row := range dst.Null {
		bit := present[row>>3] >> (^row & 7) & 1
		dst.Null[row] = bit == 0
		count += int(bit)
	}
	switch {
	case count != page.count:
		return errDamagedAt(page.offset, "the nulls of a page do not match its statistics")
	case dst.Type.IsBinary():
		dst.Ends = spreadOverNulls(dst.Ends, dst.Null, true)
	case dst.Type.IsFloat():
		dst.Floats = spreadOverNulls(dst.Floats, dst.Null, false)
	default:
		dst.Ints = spreadOverNulls(dst.Ints, dst.Null, false)
	}
	return checkPlaces(page, times, dst.Null)
}

func (d *valueDecoder) checkedValues(dst *Column, page *piecePage, data []byte) error {
	if err := d.values(dst, page, data); err != nil {
		return err
	}
	return checkValues(page, dst)
}

// spreadOverNulls moves values to the rows that are not null. A null gets zero, or
// with repeat the value before it.
func spreadOverNulls[T any](values []T, null []bool, repeat bool) []T {
	var zero T
	left := len(values)
	values = slices.Grow(values, len(null)-left)[:len(null)]
	for row := len(null) - 1; row >= left; row-- {
		switch {
		case !null[row]:
			left--
			values[row] = values[left]
		case repeat && left > 0:
			values[row] = values[left-1]
		default:
			values[row] = zero
		}
	}
	return values
}
