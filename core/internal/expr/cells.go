package expr

import (
	"slices"

	"rowmill/core/internal/table"
)

// Cells is one column in both of the ways that computed columns and the filter
// see it: text functions get Text, and everything else gets Typed. Only
// Typed.Field is read at compile time. The owner fills in the rest before each Run.
type Cells struct {
	Text, Typed table.Column
	// Misfits are the rows, in order, whose text is not of the type, such as a
	// word among numbers. Expressions get their text.
	Misfits []int
}

func (e *Env) cells(column int) *Cells {
	if column > 0 && column <= len(e.Cells) {
		return e.Cells[column-1]
	}
	return nil
}

func (c *Cells) loader(buffer, textBuffer uint32) loadFunc {
	return func(m *machine, out []value, _ *table.Batch, first int) {
		loadCells(m, out, &c.Typed, first, buffer)
		from, _ := slices.BinarySearch(c.Misfits, first)
		for _, row := range c.Misfits[from:] {
			if row >= first+len(out) {
				break
			}
			out[row-first] = m.cell(&c.Text, row, textBuffer)
		}
	}
}

// textArguments says which of a function's arguments are text, as bits from the
// first. The last bit stands for all that follow.
type textArguments uint8

const (
	firstArgument textArguments = 1
	everyArgument textArguments = 0xFF
)

func (t textArguments) has(arg int) bool { return t>>min(arg, 7)&1 != 0 }

// asTyped notes that a step's values are used, so that a column is loaded with its type.
func (c *compiler) asTyped(s *step) *step {
	if s.column > 0 {
		s.idle, c.typeMatters[s.column-1] = false, true
	}
	return s
}

// asWritten returns a step that gives a cell's own characters wherever s gives
// the cell's value. In a converter, the two are one.
func (c *compiler) asWritten(s *step) *step {
	switch {
	case !c.plain:
		return c.asTyped(s)
	case s.written != nil:
	case s.column > 0:
		s.written = c.writtenColumn(s)
	case s.chooses && !s.constant:
		s.written = c.writtenChoice(s)
	default:
		return s
	}
	return s.written
}

func (c *compiler) writtenColumn(typed *step) *step {
	cells, number := c.env.cells(typed.column), typed.column
	if cells == nil && typed.shape.kinds&(kindText|kindScalar) == 0 {
		return c.asTyped(typed)
	}
	buffer := c.m.addBuffer(number)
	return c.add(&step{name: typed.name, shape: shape{kinds: kindText}, load: func(m *machine, out []value, b *table.Batch, first int) {
		switch {
		case cells != nil:
			loadPrinted(m, out, &cells.Text, first, buffer)
		case number <= len(b.Columns):
			loadPrinted(m, out, &b.Columns[number-1], first, buffer)
		default:
			clear(out)
		}
	}})
}

// loadPrinted loads a column as text. One that was read with a type is printed.
func loadPrinted(m *machine, out []value, column *table.Column, first int, buffer uint32) {
	if column.Type == table.Text {
		loadCells(m, out, column, first, buffer)
		return
	}
	for row := range out {
		out[row] = value{}
		if !column.IsNull(first + row) {
			out[row] = m.made(kindText, column.AppendCell(m.text, first+row))
		}
	}
}

// writtenChoice follows a function such as max, which gives one of its
// arguments, back to the characters of that argument.
func (c *compiler) writtenChoice(choice *step) *step {
	written := make([]*step, len(choice.args))
	for i, arg := range choice.args {
		written[i] = c.asWritten(arg)
	}
	if slices.Equal(written, choice.args) {
		return choice
	}
	s := &step{name: choice.name, shape: choice.shape}
	s.shape.kinds |= kindText
	s.vector = func(_ *machine, s *step, rows int) {
		for row, v := range choice.out[:rows] {
			s.out[row] = v
			i := slices.IndexFunc(choice.args, func(arg *step) bool { return arg.out[row] == v })
			if i >= 0 && !v.isNull() {
				s.out[row] = written[i].out[row]
			}
		}
	}
	return c.add(s)
}

// missing is what arithmetic and ordering make of a null outside a converter.
// It flows on as a failure does, so that try replaces it and no text is made of
// it, but it ends as a null and rejects nothing.
var missing = value{kind: kindFault, extra: 1}

// isBlank reports whether a value outside a converter stands for an empty cell.
func (m *machine) isBlank(v value) bool {
	return m.plain && (v.isNull() || v.kind == kindText && len(trimControls(m.bytes(v))) == 0)
}

// missingAsNull ends a computed column.
func (c *compiler) missingAsNull(s *step) *step {
	if s.load != nil || s.constant && s.out[0] != missing {
		return s
	}
	same := func(_ *machine, v value) value { return v }
	return c.add(&step{name: s.name, shape: s.shape, args: []*step{s}, operation: operation{unary: same, defaults: true, chooses: true}})
}
