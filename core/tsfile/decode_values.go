package tsfile

import (
	"math"
	"slices"
)

// valueDecoder decodes pages, and keeps its buffers from one to the next.
type valueDecoder struct {
	decompressor
	in      numberSource
	raw     []int64
	entries [][]byte
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (d *valueDecoder) start(data []byte, t Type) *numberSource {
	d.in = numberSource{cursor{data: data}, d.in.bits.load(data), uint(t.Bits())}
	return &d.in
}

// values sets dst to the page's count of values, which are encoded in data.
func (d *valueDecoder) values(dst *Column, page *piecePage, data []byte) error {
	dst.Reset(page.kind)
	var known bool
	switch t := page.kind; {
	case t.IsBinary():
		var tooLarge bool
		known, tooLarge = d.binaries(dst, page, data)
		if tooLarge {
			return errPageTooLarge(page.offset)
		}
	case t.IsFloat():
		known = d.floats(dst, page, data)
	default:
		dst.Ints = resized(dst.Ints, page.count)
		known = d.start(data, t).integers(dst.Ints, t, page.encoding)
	}
	switch {
	case !known:
		return errUnreadable("the encoding %v is not supported for %v", page.encoding, page.kind)
	case d.in.bad:
		return errDamagedAt(page.offset, "a page is not valid "+page.encoding.String()+" data of its stated length")
	case page.kind.IsFloat() && page.encoding == RLBE:
		// The old and the new form have one number, and only the statistics tell them apart.
		got, want := dst.Floats[page.count-1], floatFromBits(int64(page.last), page.kind)
		if got != want && !math.IsNaN(want) {
			return errUnreadable("its floats have the inexact form of RLBE from before TsFile 2.1")
		}
	}
	return nil
}

// integers reports whether it knows the encoding.
func (in *numberSource) integers(dst []int64, t Type, e Encoding) bool {
	if t == Boolean && e != Plain && e != RLE || !in.numbers(dst, t, e) {
		return false
	}
	if t == Boolean {
		for i, v := range dst {
			if v != 0 {
				dst[i] = 1
			}
		}
	} else if in.width == 32 {
		for i, v := range dst {
			dst[i] = int64(int32(v))
		}
	}
	return true
}

func (in *numberSource) numbers(dst []int64, t Type, e Encoding) bool {
	switch e {
	case Plain:
		in.plain(dst, t)
	case TS2Diff:
		in.ts2Diff(dst)
	case RLE:
		in.rle(dst)
	case Gorilla:
		in.gorilla(dst)
	case Zigzag:
		in.zigzag(dst)
	case Chimp:
		in.chimp(dst)
	case Sprintz:
		in.sprintz(dst, t)
	case RLBE:
		in.rlbe(dst)
	default:
		return false
	}
	return true
}

func floatFromBits(bits int64, t Type) float64 {
	if t == Float {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

func (d *valueDecoder) floats(dst *Column, page *piecePage, data []byte) bool {
	d.raw, dst.Floats = resized(d.raw, page.count), resized(dst.Floats, page.count)
	in, t := d.start(data, page.kind), page.kind
	if isScaled(page.encoding) {
		in.scaledFloats(dst.Floats, d.raw, t, page.encoding)
		return true
	}
	if page.encoding == Zigzag || !in.numbers(d.raw, t, page.encoding) {
		return false
	}
	floats := dst.Floats[:len(d.raw)]
	if t == Float {
		for i, bits := range d.raw {
			floats[i] = floatFromBits(bits, Float)
		}
	} else {
		for i, bits := range d.raw {
			floats[i] = floatFromBits(bits, Double)
		}
	}
	return true
}

// scaledFloats decodes floats that were stored as integers, times a power of ten.
// Bitmaps mark the exceptions: values too large to scale, and those kept as bits.
func (in *numberSource) scaledFloats(dst []float64, raw []int64, t Type, e Encoding) {
	const oneBitmap, twoBitmaps = math.MaxInt32, math.MaxInt32 - 1
	var scaled, asBits []byte
	decimals := in.uvar()
	if decimals >= twoBitmaps {
		count := in.uvar()
		scaled = in.bytes(count/8 + 1)
		if decimals != oneBitmap {
			asBits = in.bytes(count/8 + 1)
		}
		decimals = in.uvar()
		if count < len(dst) {
			in.fail()
		}
	}
	in.integers(raw, t, e)
	if in.bad {
		return
	}
	scale := math.Pow10(decimals)
	for i, v := range raw {
		value := float64(v)
		if asBits != nil && asBits[i>>3]>>(i&7)&1 != 0 {
			value = floatFromBits(v, t)
		} else if scaled == nil || scaled[i>>3]>>(i&7)&1 != 0 {
			value /= scale
		}
		if t == Float {
			value = float64(float32(value))
		}
		dst[i] = value
	}
}

func (d *valueDecoder) binaries(dst *Column, page *piecePage, data []byte) (known, tooLarge bool) {
	switch page.encoding {
	case Plain:
		d.in.cursor = cursor{data: data}
		for range d.in.items(page.count) {
			dst.AppendBytes(d.in.varString())
		}
		return true, false
	case Dictionary:
		return true, d.dictionary(dst, page.count, data)
	}
	return false, false
}

func (d *valueDecoder) dictionary(dst *Column, count int, data []byte) (tooLarge bool) {
	in := d.start(data, Int32)
	d.entries = d.entries[:0]
	for range in.items(in.svar()) {
		d.entries = append(d.entries, in.varString())
	}
	d.raw = resized(d.raw, count)
	in.rle(d.raw)
	size := 0
	for _, index := range d.raw {
		if in.bad || uint64(index) >= uint64(len(d.entries)) {
			in.fail()
			return false
		}
		size += len(d.entries[index])
		if size > maxPageBytes {
			return true
		}
	}
	dst.Data = slices.Grow(dst.Data, size)
	for _, index := range d.raw {
		dst.AppendBytes(d.entries[index])
	}
	return false
}
