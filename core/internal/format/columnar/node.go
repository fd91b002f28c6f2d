package columnar

import (
	"encoding/json/jsontext"
	"math"
	"slices"

	"rowmill/core/internal/table"
)

// Shape says what a Node's values are made of.
type Shape uint8

// The shapes.
const (
	Leaf   Shape = iota
	Struct       // each child has a value for each of the Node's
	List         // Spans are ranges of the child
	Map          // Spans are ranges of two children, the keys and the values
	Union        // Words choose a child, and Spans start at its value
)

// Node is a column, or a part of a nested one. Its JSON is its type. For each
// Batch a reader fills in Count, Null and the Vector, with a place for each null.
type Node struct {
	Name     string  `json:",omitzero"`
	Shape    Shape   `json:",omitzero"`
	Children []*Node `json:",omitzero"`
	Scalar   Scalar  `json:",omitzero"`

	Count  int    `json:"-"`
	Null   []bool `json:"-"` // empty when no value is null
	Vector Vector `json:"-"`
	// Valid says that the Vector's strings are known to be UTF-8. Otherwise
	// they must fill its Data without gaps.
	Valid bool `json:"-"`

	column table.Column
	text   Vector // the column's cells, unless they are the stored ones
	marks  []bool
	unfit  []unfit
	key    []byte // Name as JSON
}

// Field describes the column that the Node makes.
func (n *Node) Field() table.Field {
	field := n.Scalar.Field
	if n.Shape != Leaf {
		field = table.Field{Form: table.JSON}
	}
	field.Name = n.Name
	return field
}

// Walk visits the Node and then those below it, in order.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// IsNull reports whether a value is null.
func (n *Node) IsNull(i int) bool { return len(n.Null) != 0 && n.Null[i] }

// AddTo adds the Node's column to a Batch, and rejects the rows whose values
// are not of its type. It may change the Vector's Words and Spans.
func (n *Node) AddTo(b *table.Batch) error {
	n.Walk((*Node).convert)
	if n.Shape != Leaf {
		if err := n.print(); err != nil {
			return InColumn(err, n.Name)
		}
	}
	b.Columns = append(b.Columns, n.column)
	for _, fault := range n.unfit {
		b.Reject(fault.at, func() *table.Problem {
			return &table.Problem{
				Kind: table.BadData, Column: len(b.Columns), Field: n.Name, Value: fault.value,
				Message: fault.message, Remedy: "leave the column out to keep the row",
			}
		})
	}
	return nil
}

// printer writes a nested value as JSON.
type printer struct {
	text, key []byte
	fault     *unfit // the first in the value
}

func (n *Node) print() error {
	n.text.Reset()
	p := printer{text: n.text.Data}
	for row := range n.Count {
		start := len(p.text)
		if !n.IsNull(row) {
			p.value(n, row)
		}
		if len(p.text) > MaxBatchBytes {
			return TooLarge("a nested value", MaxBatchBytes)
		}
		if p.fault != nil {
			n.unfit, p.fault = append(n.unfit, unfit{row, p.fault.value, p.fault.message}), nil
		}
		n.text.Spans = append(n.text.Spans, table.Span{Start: uint32(start), End: uint32(len(p.text))})
	}
	n.text.Data = p.text
	n.column = table.Column{Field: n.Field(), Null: n.Null}
	n.useText(true)
	return nil
}

func (p *printer) value(n *Node, i int) {
	switch {
	case len(p.text) > MaxBatchBytes:
	case n.IsNull(i):
		p.text = append(p.text, "null"...)
	case n.Shape == Leaf:
		p.scalar(n, i)
	case n.Shape == Union:
		p.value(n.Children[n.Vector.Words[i]], int(n.Vector.Spans[i].Start))
	case n.Shape == Struct:
		p.text = append(p.text, '{')
		for _, child := range n.Children {
			if child.key == nil {
				child.key, _ = jsontext.AppendQuote(nil, child.Name) // it mends invalid UTF-8
			}
			p.text = append(append(p.text, child.key...), ':')
			p.value(child, i)
			p.text = append(p.text, ',')
		}
		p.close('}')
	case n.Shape == List:
		p.text = append(p.text, '[')
		for item := n.Vector.Spans[i].Start; item < n.Vector.Spans[i].End; item++ {
			p.value(n.Children[0], int(item))
			p.text = append(p.text, ',')
		}
		p.close(']')
	default:
		p.text = append(p.text, '{')
		for item := n.Vector.Spans[i].Start; item < n.Vector.Spans[i].End; item++ {
			p.mapKey(n.Children[0], int(item))
			p.value(n.Children[1], int(item))
			p.text = append(p.text, ',')
		}
		p.close('}')
	}
}

// close puts a bracket in the place of any last comma.
func (p *printer) close(bracket byte) {
	if last := len(p.text) - 1; p.text[last] == ',' {
		p.text = p.text[:last]
	}
	p.text = append(p.text, bracket)
}

// mapKey prints a key that is no string as the string of its JSON.
func (p *printer) mapKey(keys *Node, i int) {
	start := len(p.text)
	p.value(keys, i)
	if len(p.text) > start && p.text[start] != '"' {
		p.key = append(p.key[:0], p.text[start:]...)
		p.text, _ = jsontext.AppendQuote(p.text[:start], p.key)
	}
	p.text = append(p.text, ':')
}

// scalar prints a value as the JSON formats print a cell.
func (p *printer) scalar(n *Node, i int) {
	if at, found := slices.BinarySearchFunc(n.unfit, i, func(u unfit, i int) int { return u.at - i }); found && p.fault == nil {
		p.fault = &n.unfit[at]
	}
	switch c := &n.column; {
	case c.Type == table.Text && (len(c.Literal) == 0 || !c.Literal[i]):
		p.text, _ = jsontext.AppendQuote(p.text, c.Bytes(i))
	case c.Type <= table.Int64, c.Type.HasFloats() && math.Abs(c.Floats[i]) <= math.MaxFloat64:
		p.text = c.AppendCell(p.text, i)
	default:
		p.text = append(c.AppendCell(append(p.text, '"'), i), '"')
	}
}

// Pack appends the values of the Node and those below it.
func (n *Node) Pack(dst []byte) []byte {
	n.Walk(func(n *Node) { dst = n.Vector.pack(PackSlice(PackInt(dst, n.Count), n.Null)) })
	return dst
}

// Unpack borrows the values that Pack wrote.
func (n *Node) Unpack(p *Packed) {
	n.Walk(func(n *Node) { n.Count, n.Null, n.Vector = p.Int(), UnpackSlice[bool](p), unpackVector(p) })
}
