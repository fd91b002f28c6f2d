package jsonrows

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

const (
	// Members is the last part of a key to explode that asks for an object's members.
	Members = "*"
	// keyColumn names a member's key, beside valueColumn.
	keyColumn = "key"
	// MostCells bounds the rows of a Batch times its columns, once arrays are taken apart.
	MostCells = 1 << 26
)

// isTop reports whether a key to explode is the record itself: an array, or an object's members.
func isTop(key string) bool { return key == wholeObject || key == Members }

// ColumnOf returns the name of the column that holds what a key explodes.
func ColumnOf(key string) string { return strings.TrimSuffix(key, "."+Members) }

// Later has the names whose cells a later stage takes apart or leaves out, so
// that an array there need not be checked. It is true where an object, too, must
// stay one cell.
type Later map[string]bool

// LaterOf returns what a Shape takes after so many of its keys have been exploded.
func LaterOf(s recipe.Shape, exploded int) Later {
	later := Later{}
	for _, key := range s.Zip {
		if exploded <= len(s.Explode) {
			later[key] = false
		}
	}
	for _, key := range slices.Concat(s.Explode[min(exploded, len(s.Explode)):], s.LeaveOut) {
		later[ColumnOf(key)] = true
	}
	if s.Geometry != "" {
		later[s.Geometry] = true
	}
	return later
}

// Elements turns the arrays in one column's cells into columns of their own, a
// row for each element. An object's keys flatten as a record's do.
type Elements struct {
	// Zipped says that other arrays are read beside these, so none is one tuple.
	Zipped bool

	flattener
	prefix  []byte // of the names; nil for the record itself
	members bool
	tuples  bool // elements that are arrays get a column for each place
	known   int
	filled  []table.Column
	// The text that the places were last read from.
	placesText []byte
}

// NewElements makes the Elements of a key to explode. known names the columns
// that they are expected to have.
func NewElements(key string, known []string, later Later) *Elements {
	e := &Elements{members: key == Members || ColumnOf(key) != key, known: len(known)}
	if !isTop(key) {
		e.prefix = []byte(ColumnOf(key))
	}
	for _, text := range known {
		e.addColumn(&name{text: text})
	}
	e.later = later
	e.forget()
	return e
}

// SetPlaces names the places of elements that are arrays, or a member's key and value.
func (e *Elements) SetPlaces(names []string) {
	e.places, e.tuples = table.UniqueNames(names), len(names) > 0
}

// ReadPlaces is SetPlaces with the names in a JSON array.
func (e *Elements) ReadPlaces(text []byte) {
	if string(text) != string(e.placesText) {
		e.placesText = append(e.placesText[:0], text...)
		e.SetPlaces(placeNames(text))
	}
}

// placeNames reads an array of names, or of objects that each have one.
func placeNames(text []byte) (names []string) {
	var items []any
	if json.Unmarshal(text, &items) != nil {
		return nil
	}
	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			item = nil
			for _, key := range []string{"name", "Name", "columnName", "ColumnName", "text", "id", "label", "title", "field"} {
				if _, ok := object[key].(string); ok && item == nil {
					item = object[key]
				}
			}
			// Grafana's fields of one name differ in their labels.
			if labels, _ := object["labels"].(map[string]any); len(labels) > 0 && item != nil {
				for _, key := range slices.Sorted(maps.Keys(labels)) {
					item = fmt.Sprintf("%s %s=%v", item, key, labels[key])
				}
			}
		}
		name, ok := item.(string)
		if !ok {
			return nil
		}
		names = append(names, name)
	}
	return names
}

// Reset forgets the rows, and the columns that were not expected.
func (e *Elements) Reset() {
	e.keepColumns(e.known)
	e.text, e.filled = e.text[:0], e.filled[:min(len(e.filled), e.known)]
	e.Truncate(0)
}

// Truncate takes back the rows after the first so many.
func (e *Elements) Truncate(rows int) {
	for i := range e.filled {
		c := &e.filled[i]
		n := min(rows, len(c.Spans))
		c.Spans, c.Null, c.Literal = c.Spans[:n], c.Null[:n], c.Literal[:n]
	}
}

// Read makes rows, from the first on, of the elements of a JSON array, and counts
// them. An object is one element, unless its members are wanted.
func (e *Elements) Read(text []byte, first int) (rows int, problem *table.Problem) {
	const padding = "                " // lets the last key be predicted
	start := len(e.text)
	e.text = append(append(e.text, text...), padding...)
	e.data = e.text
	e.trim()
	self, own := e.root, e.root
	if e.prefix != nil {
		self = e.child(e.root, e.prefix)
		own = self
	}
	if e.prefix == nil || e.members {
		own = e.child(self, []byte(valueColumn))
	}
	opener, i := e.data[start], start
	single := opener == '{' && !e.members || opener == '[' && e.tuples && !e.members && e.startsWithValue(start)
	if !single {
		i = skipSpace(e.data, start+1)
		if peek(e.data, i) == closerOf(opener) {
			return 0, e.checkEnd(text, i+1)
		}
	}
	for {
		e.begin()
		switch {
		case opener == '{' && e.members:
			i = e.member(i, self, own)
		case e.tuples && !e.members && peek(e.data, i) == '[':
			i = e.tuple(i, e.places)
		default:
			i = e.element(i, self, own)
		}
		if i < 0 || e.tooWide() {
			return 0, e.diagnose(text)
		}
		if problem := e.addRow(first + rows); problem != nil {
			return 0, problem
		}
		rows++
		if single {
			return rows, e.checkEnd(text, i)
		}
		if peek(e.data, i) <= ' ' {
			i = skipSpace(e.data, i)
		}
		if c := peek(e.data, i); c == closerOf(opener) {
			return rows, e.checkEnd(text, i+1)
		} else if c != ',' {
			return 0, e.diagnose(text)
		}
		i = skipSpace(e.data, i+1)
	}
}

// startsWithValue reports whether the array at i is one tuple, not a list of them.
func (e *Elements) startsWithValue(i int) bool {
	c := peek(e.data, skipSpace(e.data, i+1))
	return c != '[' && c != '{' && c != ']' && c != 'n' && !e.Zipped
}

// element reads a value: an object's keys under self, and anything else as own.
func (e *Elements) element(i int, self, own *key) int {
	if peek(e.data, i) == '{' && !own.unsplit {
		return e.object(i, self, 1)
	}
	return e.value(i, own, 0)
}

// member reads a key and its value.
func (e *Elements) member(i int, self, own *key) int {
	if peek(e.data, i) != '"' {
		return -1
	}
	k := e.child(self, []byte(keyColumn))
	if len(e.places) > 0 {
		k = e.place(0, e.places)
	}
	if len(e.places) > 1 {
		own = e.place(1, e.places)
	}
	i = e.value(i, k, 0)
	if i < 0 {
		return -1
	}
	i = skipSpace(e.data, i)
	if peek(e.data, i) != ':' {
		return -1
	}
	return e.element(skipSpace(e.data, i+1), self, own)
}

// checkEnd checks that only padding follows an offset.
func (e *Elements) checkEnd(text []byte, end int) *table.Problem {
	if skipSpace(e.data, end) < len(e.data) {
		return e.diagnose(text)
	}
	return nil
}

// Put makes a row of a value that is no array.
func (e *Elements) Put(text []byte, literal bool, row int) *table.Problem {
	start, own := len(e.text), e.prefix
	if own == nil {
		own = []byte(valueColumn)
	}
	e.text = append(e.text, text...)
	e.cells = append(e.cells[:0], cell{name: e.child(e.root, own).name, span: span(start, len(e.text)), literal: literal})
	return e.addRow(row)
}

func (e *Elements) addRow(row int) *table.Problem {
	for i := range e.cells {
		c := &e.cells[i]
		if c.name.column < 0 {
			if c.null && string(e.prefix) == c.name.text {
				continue
			}
			e.addColumn(c.name)
		}
		if c.name.column >= len(e.filled) {
			e.filled = extend(e.filled, len(e.columns))
		}
		column := &e.filled[c.name.column]
		if len(column.Spans) != row {
			if len(e.columns)*row > MostCells {
				return TooManyCells()
			}
			padNulls(column, row)
		}
		column.Spans, column.Null, column.Literal = append(column.Spans, c.span), append(column.Null, c.null), append(column.Literal, c.literal)
	}
	return nil
}

func padNulls(c *table.Column, rows int) {
	for len(c.Spans) < rows {
		c.Spans, c.Null, c.Literal = append(c.Spans, table.Span{}), append(c.Null, true), append(c.Literal, false)
	}
}

// TooManyCells refuses rows past MostCells.
func TooManyCells() *table.Problem {
	return pastLimit("a record's arrays make more than 67 million cells", "split the record, or leave out the keys beside its arrays with --leave-out")
}

// diagnose asks jsontext what is wrong with a cell.
func (e *Elements) diagnose(text []byte) *table.Problem {
	switch {
	case e.clash != nil:
		return nameClash(e.clash.text)
	case e.tooWide():
		return tooManyColumns()
	}
	_, err := e.decode(text).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return badSyntax(syntax, text[syntax.ByteOffset:])
	}
	return badData(text, "the cell is not one JSON array", "mend it")
}

// New returns the paths of the columns that were not expected.
func (e *Elements) New() (paths [][]string) {
	for _, column := range e.columns[e.known:] {
		paths = append(paths, column.path)
	}
	return paths
}

// AppendColumns appends the expected columns, with so many rows.
func (e *Elements) AppendColumns(dst []table.Column, rows int) []table.Column {
	e.filled = extend(e.filled, max(len(e.filled), e.known))
	for i := range e.known {
		padNulls(&e.filled[i], rows)
		column := e.filled[i]
		column.Data = e.text
		if !slices.Contains(column.Null, true) {
			column.Null = nil
		}
		dst = append(dst, column)
	}
	return dst
}
