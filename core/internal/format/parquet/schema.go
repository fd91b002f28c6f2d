package parquet

import (
	"encoding/base64"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/arrow"
	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// column is a column of the table. A Decoder's Layout is a list of them.
type column struct {
	Node *columnar.Node
	// Levels has an entry for each Node in the order of Walk, and Leaves one for each Leaf.
	Levels []levels
	Leaves []leaf
}

// levels says what the entries of a leaf mean for a Node above it, or for the leaf itself.
type levels struct {
	// An entry starts a value of the Node if its repetition level is at most
	// Repeats, and its definition level is at least Exists.
	Repeats int32 `json:",omitzero"`
	Exists  int32 `json:",omitzero"`
	// Defined is the least definition level at which that value is not null.
	Defined int32 `json:",omitzero"`
}

// leaf describes a column as it is stored.
type leaf struct {
	levels
	Chunk int `json:"-"` // its index in a row group
	Type  spec.Type
	// Width is that of a plain value in bytes, unless it is a bit or has its own length.
	Width int `json:",omitzero"`
}

// hasStrings reports whether the values are strings of bytes, and not words.
func (l *leaf) hasStrings() bool { return l.Type == spec.Int96 || l.Type >= spec.ByteArray }

// element is a SchemaElement with the elements below it.
type element struct {
	*spec.SchemaElement
	children []*element
}

func (e *element) isRepeated() bool { return e.RepetitionType.V == spec.Repeated }

func (e *element) isLeaf() bool { return len(e.children) == 0 }

// schemaReader makes columns of a footer's schema.
type schemaReader struct {
	unread []spec.SchemaElement
	limits columnar.SchemaLimits
	// julianUnit is that of INT96 times, which have a wider range than nanoseconds can hold.
	julianUnit table.Unit
	columns    []column
	leaves     int
}

// readSchema returns the table's columns, and counts the leaves.
func readSchema(f *footer) ([]column, int, error) {
	r := schemaReader{unread: f.Schema, julianUnit: table.Nanos}
	if _, bySpark := f.metadata("org.apache.spark.sql.parquet.row.metadata"); bySpark {
		r.julianUnit = table.Micros
	}
	root, err := r.tree(0)
	if err != nil {
		return nil, 0, err
	}
	if len(r.unread) > 0 {
		return nil, 0, columnar.Damaged("its schema has elements that belong to no field")
	}
	if err := r.flatten(root, "", levels{}); err != nil {
		return nil, 0, err
	}
	if encoded, byArrow := f.metadata("ARROW:schema"); byArrow {
		r.restoreDurations(encoded)
	}
	return r.columns, r.leaves, nil
}

// restoreDurations gives their units back to Arrow's durations, which Parquet holds as bare integers.
func (r *schemaReader) restoreDurations(encodedSchema string) {
	schema, _ := base64.StdEncoding.DecodeString(encodedSchema) // a damaged one has no leaves
	original := arrow.Leaves(schema)
	if len(original) != r.leaves {
		return
	}
	for _, c := range r.columns {
		c.Node.Walk(func(n *columnar.Node) {
			if n.Shape != columnar.Leaf {
				return
			}
			if original[0].Storage == columnar.Duration && n.Scalar == bareScalars[spec.Int64] {
				n.Scalar = original[0]
			}
			original = original[1:]
		})
	}
}

// tree reads the next element and those below it. It leaves out groups that store nothing.
func (r *schemaReader) tree(depth int) (*element, error) {
	if err := r.limits.Enter(depth); err != nil {
		return nil, err
	}
	if len(r.unread) == 0 {
		return nil, columnar.Damaged("its schema ends early")
	}
	e := &element{SchemaElement: &r.unread[0]}
	r.unread = r.unread[1:]
	for range e.NumChildren.V {
		child, err := r.tree(depth + 1)
		if err != nil {
			return nil, err
		}
		if !child.isLeaf() || child.Type.Valid {
			e.children = append(e.children, child)
		}
	}
	return e, nil
}

// flatten makes a column of each field of a struct, and of the fields of structs in it.
func (r *schemaReader) flatten(group *element, prefix string, at levels) error {
	for _, e := range group.children {
		name, err := r.limits.Name(prefix, e.Name)
		if err != nil {
			return err
		}
		if !e.isLeaf() && !e.isRepeated() && e.shape() == columnar.Struct {
			err = r.flatten(e, name+".", at.below(e))
		} else {
			r.columns = append(r.columns, column{})
			c := &r.columns[len(r.columns)-1]
			if c.Node, err = r.field(c, e, at); err != nil {
				return columnar.InColumn(err, name)
			}
			c.Node.Name = name
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// below returns the levels of an element, or if it is repeated those of its items, given its parent's.
func (l levels) below(e *element) levels {
	switch e.RepetitionType.V {
	case spec.Optional:
		l.Defined++
	case spec.Repeated:
		return levels{Repeats: l.Repeats + 1, Exists: l.Defined + 1, Defined: l.Defined + 1}
	}
	return l
}

// shape returns what a group's annotation makes of it, if its fields agree.
func (e *element) shape() columnar.Shape {
	if len(e.children) != 1 || !e.children[0].isRepeated() {
		return columnar.Struct
	}
	_, isList := e.LogicalType.Value.(*spec.ListType)
	_, isMap := e.LogicalType.Value.(*spec.MapType)
	if converted, ok := e.ConvertedType.Get(); ok {
		isList, isMap = isList || converted == deprecated.List, isMap || converted == deprecated.Map || converted == deprecated.MapKeyValue
	}
	switch {
	case isMap && len(e.children[0].children) == 2:
		return columnar.Map
	case isList || isMap:
		return columnar.List
	}
	return columnar.Struct
}

// field makes the Node of an element. One that is repeated, but in no list, is a list itself.
func (r *schemaReader) field(c *column, e *element, parent levels) (*columnar.Node, error) {
	if !e.isRepeated() {
		return r.value(c, e, parent.below(e))
	}
	c.Levels = append(c.Levels, parent)
	item, err := r.value(c, e, parent.below(e))
	if err != nil {
		return nil, err
	}
	return &columnar.Node{Name: item.Name, Shape: columnar.List, Children: []*columnar.Node{item}}, nil
}

// value makes the Node of one value of an element, which has some levels.
func (r *schemaReader) value(c *column, e *element, at levels) (node *columnar.Node, err error) {
	node, c.Levels = new(columnar.Node), append(c.Levels, at)
	if node.Name, err = r.limits.Name("", e.Name); err != nil {
		return nil, err
	}
	if e.isLeaf() {
		stored := leaf{levels: at, Chunk: r.leaves, Type: e.Type.V, Width: plainWidth(e.SchemaElement)}
		c.Leaves, r.leaves = append(c.Leaves, stored), r.leaves+1
		node.Scalar, err = scalarOf(e.SchemaElement, r.julianUnit)
		return node, err
	}
	fields := e.children
	node.Shape = e.shape()
	if node.Shape != columnar.Struct {
		repeated := e.children[0]
		fields, at = repeated.children, at.below(repeated)
		if node.Shape == columnar.List && isItem(repeated, e.Name) {
			item, err := r.value(c, repeated, at)
			node.Children = []*columnar.Node{item}
			return node, err
		}
	}
	for _, field := range fields {
		child, err := r.field(c, field, at)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	return node, nil
}

// isItem reports whether a list's repeated field is its item, as in old files, and not a group around it.
func isItem(repeated *element, list string) bool {
	return len(repeated.children) != 1 || repeated.children[0].isRepeated() || repeated.Name == "array" || repeated.Name == list+"_tuple"
}
