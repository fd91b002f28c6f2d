package shape

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"rowmill/core/internal/format/jsonrows"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// explode makes a row for each element of one column's arrays, or for each
// position in those of several. The elements' columns take the array's place.
type explode struct {
	step          int // from 1
	schema        table.Schema
	sources       []*source
	places        int // the column that names the elements' places, or -1
	zipped        bool
	skipChildless bool

	from       []int32
	owned, out []table.Column
}

// source is a column of arrays: typed lists, or JSON text.
type source struct {
	column   int
	name     string
	known    []table.Late
	elements *jsonrows.Elements // nil for lists
	items    table.Column       // of lists, or all null for want of known columns
	// separator parts the items of a text that is declared a list, and is not JSON.
	separator []byte
	notArrays table.Guess
	byColumn  bool
	byRow     []byte // the cell in hand, if byColumn
	count     int    // of the row in hand; -1 if it has no array
}

// newExplode makes a step of a Shape: one for each key to explode, and then one for those to zip.
func newExplode(r *recipe.Recipe, step int, columns table.Schema, setup Setup) (*explode, error) {
	s := r.Shape
	e := &explode{step: step + 1, places: -1, zipped: step == len(s.Explode), owned: make([]table.Column, len(columns))}
	last := e.zipped || step == len(s.Explode)-1 && len(s.Zip) == 0
	e.skipChildless = setup.SkipChildless && last
	index := table.NewNameIndex(columns.Names())
	arrays, err := e.findArrays(s, index, columns)
	if err == nil && last && s.PlacesKey != "" {
		e.places, err = index.Need("places-key", s.PlacesKey)
	}
	if err != nil {
		return nil, err
	}
	known := map[string][]table.Late{}
	for _, late := range setup.Elements {
		if late.Step == e.step {
			known[late.Of] = append(known[late.Of], late)
		}
	}
	later := jsonrows.LaterOf(s, e.step)
	var inner []int
	for i, field := range columns {
		if _, isArray := slices.BinarySearch(arrays, i); !isArray || i == e.places {
			if i != e.places {
				e.schema = append(e.schema, field)
			}
			continue
		}
		src, key := &source{column: i, name: field.Name, known: known[field.Name], separator: separatorOf(r, field.Name)}, field.Name
		if !e.zipped && jsonrows.ColumnOf(s.Explode[step]) != s.Explode[step] {
			key += "." + jsonrows.Members
		}
		for _, made := range src.prepare(field, key, later) {
			inner, e.schema = append(inner, len(e.schema)), append(e.schema, made)
		}
		if src.elements != nil && last {
			src.elements.Zipped, src.byColumn = e.zipped, recipe.Is(s.ByColumn)
			src.elements.SetPlaces(s.Places)
		}
		e.sources = append(e.sources, src)
	}
	makeUnique(e.schema, inner)
	return e, nil
}

func (e *explode) findArrays(s recipe.Shape, index *table.NameIndex, columns table.Schema) ([]int, error) {
	if e.zipped {
		arrays, err := under("zip", s.Zip, columns)
		return slices.DeleteFunc(arrays, func(i int) bool { return !mayHoldArrays(columns[i]) }), err
	}
	i, err := index.Need("explode", jsonrows.ColumnOf(s.Explode[e.step-1]))
	if err == nil && !mayHoldArrays(columns[i]) {
		err = &table.Problem{Kind: table.BadSetting, Setting: "explode", Field: columns[i].Name, Message: "the column is " + columns[i].Type.String() + ", and holds no arrays"}
	}
	return []int{i}, err
}

// separatorOf returns the separator of the list type that a column is given, if any.
func separatorOf(r *recipe.Recipe, column string) []byte {
	var key string
	for _, field := range r.Schema {
		if recipe.SameName(field.Name, column) {
			key = field.Type
		}
	}
	for name, given := range r.Types {
		if recipe.SameName(name, column) {
			key = given
		}
	}
	if spec, err := parse.ParseSpec(key); key != "" && err == nil && spec.Type == table.List {
		return []byte(spec.Separator)
	}
	return nil
}

func mayHoldArrays(field table.Field) bool {
	return field.Type == table.Text || field.Type == table.List || field.Type == table.Map
}

// prepare returns the columns that the source makes.
func (s *source) prepare(field table.Field, key string, later jsonrows.Later) table.Schema {
	item := table.Field{Name: field.Name, Type: field.Item, Unit: field.Unit}
	switch field.Type {
	case table.List:
		return table.Schema{item}
	case table.Map:
		item.Name += ".value"
		return table.Schema{{Name: field.Name + ".key", Type: field.Key, Unit: field.Unit}, item}
	}
	s.notArrays = table.Guess{Setting: "explode", Text: fmt.Sprintf("Cells of %q that hold no array stay as they are: %s. To split a text, give it a type such as string[].", field.Name, table.Count)}
	names := make([]string, len(s.known))
	for i, late := range s.known {
		names[i] = late.Name()
	}
	s.elements = jsonrows.NewElements(key, names, later)
	if len(names) == 0 {
		names = []string{field.Name}
	}
	return table.TextSchema(names)
}

// makeUnique renames columns that have another's name. The favoured ones keep theirs.
func makeUnique(schema table.Schema, favoured []int) {
	order := slices.Clone(favoured)
	for i := range schema {
		if _, isFavoured := slices.BinarySearch(favoured, i); !isFavoured {
			order = append(order, i)
		}
	}
	names := make([]string, len(order))
	for i, at := range order {
		names[i] = schema[at].Name
	}
	for i, name := range table.UniqueNames(names) {
		if names[i] != "" {
			schema[order[i]].Name = name
		}
	}
}

func (e *explode) run(b *table.Batch) (late []table.Late, err error) {
	if b.Rows == 0 {
		return nil, nil
	}
	for _, s := range e.sources {
		if s.elements != nil {
			s.elements.Reset()
		}
	}
	e.from = e.from[:0]
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		count, problem := e.read(b, row)
		if problem == nil && (len(e.from)+count)*len(e.schema) > jsonrows.MostCells {
			problem = jsonrows.TooManyCells()
		}
		switch {
		case problem != nil && problem.Kind == table.Limit:
			return nil, problem
		case problem != nil:
			b.Reject(row, func() *table.Problem { return problem })
			e.takeBack()
			continue
		case count == 0 && e.skipChildless:
			b.Tallies.Add(table.Guess{Setting: "explode", Text: "Left out, since they have no readings and so no time: " + table.Count + " series."}, 1)
			e.takeBack()
			continue
		}
		for range max(count, 1) {
			e.from = append(e.from, int32(row))
		}
	}
	for _, s := range e.sources {
		if s.elements != nil {
			for _, path := range s.elements.New() {
				late = append(late, table.Late{Path: path, Step: e.step, Of: s.name})
			}
		}
	}
	if late == nil {
		b.Reshape(e.columns(b), e.from)
	}
	return late, nil
}

// takeBack forgets the elements of the row in hand.
func (e *explode) takeBack() {
	for _, s := range e.sources {
		if s.elements != nil {
			s.elements.Truncate(len(e.from))
		}
	}
}

// read takes a row's arrays apart, and returns their length.
func (e *explode) read(b *table.Batch, row int) (count int, problem *table.Problem) {
	var longest *source
	for _, s := range e.sources {
		if e.places >= 0 && s.elements != nil {
			s.elements.ReadPlaces(b.Columns[e.places].Bytes(row))
		}
		problem = s.read(&b.Columns[s.column], row, len(e.from))
		if problem != nil {
			problem.Field = s.name
			return 0, problem
		}
		if s.count > 0 && count > 0 && s.count != count {
			return 0, &table.Problem{
				Kind: table.BadData, Field: s.name, Remedy: "mend it, or name in --zip only the arrays that belong together",
				Message: fmt.Sprintf("the array has %d elements, but %q has %d", s.count, longest.name, count),
			}
		}
		if s.count > 0 {
			count, longest = s.count, s
		}
	}
	rows := max(count, 1)
	for _, s := range e.sources {
		column := &b.Columns[s.column]
		if s.count < 0 && !e.zipped {
			b.Tallies.Add(s.notArrays, 1)
		}
		for i := 0; s.count < 0 && i < rows && problem == nil; i++ {
			problem = s.elements.Put(column.Bytes(row), isLiteral(column, row), len(e.from)+i)
			count = rows
		}
	}
	return count, problem
}

// read counts the elements of a cell, and makes rows of them from first on.
func (s *source) read(c *table.Column, row, first int) (problem *table.Problem) {
	s.count = 0
	if c.IsNull(row) {
		return nil
	}
	if s.elements == nil {
		s.count = int(c.Spans[row].End - c.Spans[row].Start)
		return nil
	}
	text, hasKinds := bytes.TrimSpace(c.Bytes(row)), len(c.Literal) != 0
	switch {
	case len(text) == 0 && !hasKinds:
	case len(text) > 0 && (text[0] == '[' || text[0] == '{') && (!hasKinds || c.Literal[row]):
		if s.byColumn {
			s.byRow, problem = jsonrows.AppendByRow(s.byRow[:0], text)
			if problem != nil {
				return problem
			}
			text = s.byRow
		}
		s.count, problem = s.elements.Read(text, first)
	case s.separator != nil:
		for item := range bytes.SplitSeq(c.Bytes(row), s.separator) {
			problem, s.count = cmp.Or(problem, s.elements.Put(item, false, first+s.count)), s.count+1
		}
	default:
		s.count = -1
	}
	return problem
}

// columns returns the columns of the new rows.
func (e *explode) columns(b *table.Batch) []table.Column {
	out, sources := e.out[:0], e.sources
	for i := range e.owned {
		switch column := &b.Columns[i]; {
		case i == e.places:
		case len(sources) == 0 || sources[0].column != i:
			out = append(out, take(&e.owned[i], column, e.from))
		default:
			out, sources = sources[0].appendColumns(out, &e.owned[i], column, e.from), sources[1:]
		}
	}
	for i := range out {
		out[i].Name = e.schema[i].Name
	}
	e.out = out
	return out
}

func (s *source) appendColumns(dst []table.Column, spare, column *table.Column, from []int32) []table.Column {
	switch {
	case column.Type == table.Map:
		return append(dst, listed(spare, column, column.Keys, from), listed(&s.items, column, column.Items, from))
	case column.Type == table.List:
		return append(dst, listed(&s.items, column, column.Items, from))
	case len(s.known) > 0:
		return s.elements.AppendColumns(dst, len(from))
	}
	return append(dst, table.Nulls(&s.items, table.Field{}, len(from)))
}

// listed fills dst with the items of each row's list, and with null where it has none.
func listed(dst, lists, items *table.Column, from []int32) table.Column {
	dst.Reset(items.Field)
	var next uint32
	for i, row := range from {
		if i == 0 || row != from[i-1] {
			next = lists.Spans[row].Start
		}
		if next < lists.Spans[row].End {
			dst.AppendFrom(items, int(next))
		} else {
			dst.AppendNull()
		}
		next++
	}
	return *dst
}
