package parse

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// Parser converts one column. It is for one goroutine.
type Parser struct {
	spec      Spec
	sieve     sieve
	clock     clock
	mark      byte
	limit     int64   // the highest integer that fits
	items     *Parser // of a List
	arrays    arrayReader
	dst       table.Column
	null      []bool       // the memory of dst.Null
	spans     []table.Span // and of the Spans of Text
	misfits   []int
	surprised bool
}

// New makes a Parser. Its error is a faulty pattern, or a type that has no text.
func New(spec Spec, c Conventions) (*Parser, error) {
	spec.Decimal = cmp.Or(spec.Decimal, c.Decimal)
	p := &Parser{spec: spec, mark: markOf(spec.Decimal), limit: math.MaxInt64}
	p.sieve.setNulls(c.Null)
	if spec.Inferred && spec.Target == ForTsFile {
		p.sieve.nulls = slices.Concat(c.Null, spec.Words, []string{slashN})
	}
	p.clock.order, p.clock.eitherOrder = cmp.Or(spec.DateOrder, c.DateOrder), !spec.Inferred
	if spec.Local || !spec.Inferred {
		p.clock.local.Location = c.Zone
	}
	var err error
	switch {
	case spec.Type == table.Geometry || spec.Type == table.Map:
		err = table.Errorf(table.BadSetting, "a column cannot be read as a %s", spec.Type)
	case spec.Type == table.List:
		p.spec.Separator = cmp.Or(spec.Separator, ";")
		p.items, err = New(spec.item(), c)
	case spec.Variant == variantByte:
		p.limit = math.MaxInt8
	case spec.Variant == variantShort:
		p.limit = math.MaxInt16
	case spec.Type == table.Int32:
		p.limit = math.MaxInt32
	case spec.Inferred && spec.Target == ForJSON:
		p.limit = maxExactInt
	}
	if err = cmp.Or(err, p.clock.usePattern(spec.Pattern)); err != nil {
		return nil, err
	}
	return p, nil
}

// Parse converts a Text column, passing over dropped rows. Null texts are null,
// and so are empty cells unless the type is Text. Misfits are null too, and are
// listed in order. Both results are valid until the next call.
func (p *Parser) Parse(src *table.Column, b *table.Batch) (dst *table.Column, misfits []int) {
	p.misfits, p.surprised = p.misfits[:0], false
	switch t := p.spec.Type; {
	case t == table.Text:
		p.parseText(src, b)
	case t.HasInts() || t.HasFloats():
		p.parseScalars(src, b)
	default:
		p.parseSpans(src, b)
	}
	return &p.dst, p.misfits
}

// Surprised reports whether a misfit of the last Parse might fit the Spec that
// Choose or Settle makes from the whole input. Any misfit of an inferred type might.
func (p *Parser) Surprised() bool { return p.surprised }

func (p *Parser) misfit(row int, why fault) {
	p.misfits = append(p.misfits, row)
	p.surprised = p.surprised || p.spec.Inferred || why >= needsOrder ||
		why == tooFine && !p.spec.FixedUnit || why == hasClock && p.spec.Variant == variantJavaDate
}

func (p *Parser) setNull(row, rows int) {
	if len(p.dst.Null) == 0 {
		p.null = append(p.null[:0], make([]bool, rows)...)
		p.dst.Null = p.null
	}
	p.dst.Null[row] = true
}

// resize returns a slice of n values, which are whatever its memory held.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (p *Parser) parseScalars(src *table.Column, b *table.Batch) {
	dst, floats := &p.dst, p.spec.Type.HasFloats()
	dst.Field, dst.Null = p.field(src), nil
	if floats {
		dst.Floats = resize(dst.Floats, b.Rows)
	} else {
		dst.Ints = resize(dst.Ints, b.Rows)
	}
	onlyLiterals := p.spec.Inferred && !isTime(p.spec.Type)
	for _, r := range p.sieve.widen(p.runKernel(src), src, b.Rows, onlyLiterals) {
		row, why := int(r), fits
		var value scalar
		text := valueOf(src, row, p.sieve.nulls)
		switch {
		case len(text) == 0 || b.IsDropped(row):
			p.setNull(row, b.Rows)
		case onlyLiterals && isString(src, row):
			why = notType
		default:
			value, why = p.scalar(text)
		}
		if why != fits {
			value = scalar{}
			p.setNull(row, b.Rows)
			p.misfit(row, why)
		}
		if floats {
			dst.Floats[row] = value.float
		} else {
			dst.Ints[row] = value.int
		}
	}
}

// field is the Spec's, with the source's name if it has none.
func (p *Parser) field(src *table.Column) table.Field {
	field := p.spec.Field
	field.Name = cmp.Or(field.Name, src.Name)
	return field
}

// runKernel converts the common cells, and returns the rows of the others.
func (p *Parser) runKernel(src *table.Column) []int32 {
	dst, left := &p.dst, p.sieve.left[:0]
	switch t := p.spec.Type; {
	case t == table.Bool:
		return fastBools(dst.Ints, left, src.Data, src.Spans)
	case t.HasFloats():
		return fastFloats(dst.Floats, left, src.Data, src.Spans, p.mark, p.floatSize())
	case isNumber(t) || p.spec.takesTicks() && p.spec.Unit == table.Unitless:
		return fastInts(dst.Ints, left, src.Data, src.Spans, p.limit)
	case t == table.Instant && p.spec.Pattern == "":
		return p.clock.fastInstants(dst.Ints, left, src.Data, src.Spans, p.spec.Unit)
	}
	for row := range dst.Ints {
		why := notType
		if cell := src.Bytes(row); p.clock.pattern == nil && p.clock.iso.scan(&p.clock.moment, cell) {
			p.clock.day = p.clock.days[0]
			dst.Ints[row], why = p.timeValue()
		}
		if why != fits {
			left = append(left, int32(row))
		}
	}
	return left
}

// parseText shares the source's text, and looks at it only if it must.
func (p *Parser) parseText(src *table.Column, b *table.Batch) {
	p.dst = table.Column{Field: p.field(src), Null: src.Null, Data: src.Data, Spans: src.Spans, Literal: src.Literal}
	checkAll := p.spec.Guard == AnyValue || p.spec.Variant == variantChar || p.spec.Variant == variantUUID
	if !checkAll && p.spec.Guard == NoGuard && len(p.sieve.nulls) == 0 {
		return
	}
	var suspect [256]bool // the first bytes of the nulls, and of numbers and their padding
	checkEmpty := checkAll
	for _, null := range p.sieve.nulls {
		checkEmpty = checkEmpty || null == ""
		if null != "" {
			suspect[null[0]] = true
		}
	}
	for _, first := range []byte("0123456789+-., \t\xc2\xe2") {
		suspect[first] = suspect[first] || p.spec.Guard == AnyNumber
	}
	shared := true
	for row, span := range src.Spans[:b.Rows] {
		check := checkEmpty
		if span.Start < span.End {
			check = checkAll || suspect[src.Data[span.Start]]
		}
		if !check || src.IsNull(row) || b.IsDropped(row) {
			continue
		}
		if cell := src.Bytes(row); !isAnyOf(cell, p.sieve.nulls) {
			if len(cell) == 0 || p.textFits(cell) {
				continue
			}
			p.misfit(row, notType)
		}
		if shared {
			p.spans, p.null = append(p.spans[:0], src.Spans...), append(p.null[:0], src.Null...)
			p.dst.Spans, p.dst.Null, shared = p.spans, p.null, false
		}
		p.spans[row] = table.Span{}
		p.setNull(row, b.Rows)
	}
}

// Explain says why a cell is a misfit. The caller adds its place.
func (p *Parser) Explain(cell []byte) *table.Problem {
	why := notType
	switch t := p.spec.Type; {
	case t == table.List:
		var scratch table.Column
		scratch.Reset(p.spec.Field)
		if item, why := p.appendItems(scratch.Items, cell); why != fits && item != nil {
			return p.items.Explain(item)
		}
	case (t.HasInts() || t.HasFloats()) && len(trim(cell)) != 0:
		_, why = p.scalar(trim(cell))
	}
	kind := p.spec.baseName()
	switch {
	case p.spec.Type == table.List:
		kind = p.spec.String()
	case why == tooFine:
		kind += "[" + p.spec.Unit.String() + "]"
	}
	article := "a "
	if strings.HasPrefix(kind, "int") {
		article = "an "
	}
	return why.explain(cell, p.spec.Name, article+kind, p.spec.Pattern)
}

// sieve finds the rows whose value a kernel cannot be trusted with.
type sieve struct {
	nulls []string
	// sly says that a kernel might take one of the nulls for a value.
	sly       bool
	left, all []int32
}

func (s *sieve) setNulls(nulls []string) {
	s.nulls, s.sly = nulls, anyLooksTyped(nulls)
}

func anyLooksTyped(nulls []string) bool {
	return slices.ContainsFunc(nulls, func(null string) bool {
		_, isBool := plainBool([]byte(null))
		return isBool || strings.ContainsAny(null, "0123456789")
	})
}

// widen adds to the rows that a kernel left those that are null, and if asked
// those that were strings in JSON.
func (s *sieve) widen(left []int32, src *table.Column, rows int, onlyLiterals bool) []int32 {
	s.left, onlyLiterals = left, onlyLiterals && len(src.Literal) != 0
	if len(src.Null) == 0 && !s.sly && !onlyLiterals {
		return left
	}
	all := s.all[:0]
	for row := range rows {
		if len(left) > 0 && int(left[0]) == row {
			all, left = append(all, left[0]), left[1:]
		} else if src.IsNull(row) || onlyLiterals && !src.Literal[row] || s.sly && isAnyOf(src.Bytes(row), s.nulls) {
			all = append(all, int32(row))
		}
	}
	s.all = all
	return all
}
