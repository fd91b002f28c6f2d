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
	spec         Spec
	sieve        sieve
	clock        clock
	mark         byte
	limit        int64   // the highest integer that fits
	items        *Parser // of a List
	arrays       *arrayReader
	dst          table.Column
	null         []bool       // the memory of dst.Null
	spans        []table.Span // and of the Spans of Text
	words        wordColumn
	text         textColumn
	misfits      []int
	surprised    bool
	onlyLiterals bool
	wantsWords   bool // the words among numbers are to be split off, if there are any
}

// New makes a Parser. Its error is a faulty pattern, or a type that has no text.
func New(spec Spec, c Conventions) (*Parser, error) {
	spec.Decimal = cmp.Or(spec.Decimal, c.Decimal)
	p := &Parser{spec: spec, mark: markOf(spec.Decimal), limit: math.MaxInt64}
	p.sieve.setNulls(c.Null)
	if spec.Inferred && spec.Target == ForTsFile {
		p.sieve.nulls = slices.Concat(c.Null, []string{slashN})
	}
	p.clock.order, p.clock.eitherOrder = cmp.Or(spec.DateOrder, c.DateOrder), !spec.Inferred
	p.wantsWords, p.onlyLiterals = c.Words == splitWords, spec.takesNoStrings() && !c.Cells
	err := p.clock.local.use(spec.Zone)
	switch {
	case err != nil:
	case spec.Type == table.Geometry || spec.Type == table.Map:
		err = table.Errorf(table.BadSetting, "a column cannot be read as a %s", spec.Type)
	case spec.Type == table.List:
		p.spec.Separator = cmp.Or(spec.Separator, ";")
		p.arrays = new(arrayReader)
		p.items, err = New(spec.item(), c)
	case spec.Variant == variantByte:
		p.limit = math.MaxInt8
	case spec.Variant == variantShort:
		p.limit = math.MaxInt16
	case spec.Type == table.Int32:
		p.limit = math.MaxInt32
	case spec.Inferred && spec.Target == ForJSON && !spec.Bound:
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
	p.clock.begin()
	switch t := p.spec.Type; {
	case t == table.Text:
		p.parseText(src, b)
	case p.spec.AsText && isTime(t):
		return p.respellTimes(src, b), p.misfits
	case p.spec.AsText:
		return p.respellNumbers(src, p.parseScalars(src, b)), p.misfits
	case t.HasInts() || t.HasFloats():
		p.parseScalars(src, b)
	default:
		p.parseSpans(src, b)
	}
	return &p.dst, p.misfits
}

// Surprised reports whether a misfit of the last Parse might fit the Spec that
// Choose or Settle makes from the whole input.
func (p *Parser) Surprised() bool { return p.surprised }

// Spec returns what the Parser converts by.
func (p *Parser) Spec() Spec { return p.spec }

// Zoning returns what the last Parse met in the zone of times that name none.
func (p *Parser) Zoning() Zoning { return p.clock.local.zoning() }

func (p *Parser) misfit(row int, why fault) {
	p.misfits = append(p.misfits, row)
	p.surprised = p.surprised || p.spec.Inferred && !p.spec.Bound || p.spec.Guard != NoGuard || why >= needsOrder || why == otherOrder ||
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

// parseScalars returns the rows that were not in the plainest spelling.
func (p *Parser) parseScalars(src *table.Column, b *table.Batch) []int32 {
	dst, floats := &p.dst, p.spec.Type.HasFloats()
	dst.Field, dst.Null = p.field(src), nil
	if floats {
		dst.Floats = resize(dst.Floats, b.Rows)
	} else {
		dst.Ints = resize(dst.Ints, b.Rows)
	}
	p.words.rows = p.words.rows[:0]
	onlyLiterals := p.onlyLiterals
	rest := p.sieve.widen(p.runKernel(src), src, b.Rows, onlyLiterals)
	for _, r := range rest {
		row, why := int(r), fits
		var value scalar
		text := valueOf(src, row, p.sieve.nulls)
		switch {
		case len(text) == 0 || b.IsDropped(row):
			p.setNull(row, b.Rows)
		case onlyLiterals && isString(src, row):
			why = notType
		default:
			p.clock.local.row = row
			value, why = p.scalar(text, isLiteral(src, row))
		}
		if why != fits {
			value = scalar{}
			p.setNull(row, b.Rows)
			p.setAside(row, text, why)
		}
		if floats {
			dst.Floats[row] = value.float
		} else {
			dst.Ints[row] = value.int
		}
	}
	p.checkGuard(b)
	return rest
}

// setAside deals with a cell that is no value of the type.
func (p *Parser) setAside(row int, text []byte, why fault) {
	switch word := why == notType && isNumber(p.spec.Type) && isWord(text); {
	case word && (p.spec.Words == dropWords || p.spec.Words == splitWords || p.spec.Words == keepWords && p.spec.AsText):
		p.words.rows = append(p.words.rows, int32(row))
	case word && p.spec.Words == keepWords:
		p.misfits = append(p.misfits, row)
	case word && p.wantsWords:
		p.misfit(row, needsWords)
	default:
		p.misfit(row, why)
	}
}

// checkGuard looks for the value that ends a column's run of nulls or zeros. The
// misfit is only a surprise, and so is not listed.
func (p *Parser) checkGuard(b *table.Batch) {
	if p.spec.Guard == NoGuard {
		return
	}
	for row, v := range p.dst.Floats {
		if !p.dst.IsNull(row) && !b.IsDropped(row) && (v != 0 || p.spec.Guard == AnyValue) {
			p.surprised = true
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
		_, why = p.scalar(trim(cell), false)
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
	problem := why.explain(cell, p.spec.Name, article+kind, p.spec.Pattern)
	if p.spec.Bound {
		problem.Message += ", the type that the Recipe keeps from an earlier job"
	} else if p.spec.Inferred && why == notType {
		problem.Message += " as the others are written"
	}
	return problem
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
