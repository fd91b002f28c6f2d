package arrow

import (
	"bytes"
	"encoding/binary"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
)

// source is an open file or stream.
type source struct {
	file   format.File
	fields []*field
	schemaReader
	// A stream's messages start at first. A file's are where its footer says.
	first  int64
	blocks []int64

	columns []column
}

// column is a field that is no struct, and has only structs above it.
type column struct {
	name string
	// path has the index of a field of the schema, of a child of that, and so on.
	path  []int
	field *field
}

func open(files []format.File, o format.Options) ([]*format.Table, error) {
	s := &source{file: files[0]}
	schema, err := s.findSchema()
	if err != nil {
		return nil, err
	}
	if s.fields, err = s.read(schema); err != nil {
		return nil, err
	}
	if err := s.flatten(s.fields, "", nil); err != nil {
		return nil, err
	}
	var tables columnar.Source
	for _, c := range s.columns {
		node := c.field.newNode()
		node.Name, tables.Columns = c.name, append(tables.Columns, node)
	}
	tables.Choose = func(chosen []int) (any, func() (format.Scan, error)) {
		layout, columns := make([]*columnar.Node, len(chosen)), make([]column, len(chosen))
		for i, at := range chosen {
			layout[i], columns[i] = tables.Columns[at], s.columns[at]
		}
		return layout, func() (format.Scan, error) { return newScan(s, columns, o), nil }
	}
	return tables.Tables(o)
}

func (s *source) window() *columnar.Window {
	return &columnar.Window{File: s.file.At, End: s.file.Size, Ahead: 64 << 10}
}

func (s *source) findSchema() (object, error) {
	window := s.window()
	head, err := window.Bytes(0, min(s.file.Size, int64(len(magic))))
	if err != nil {
		return object{}, err
	}
	if string(head) == magic {
		return s.readFooter(window)
	}
	m, err := readMessage(window, 0)
	if err == nil && m.kind != schemaMessage {
		err = columnar.Damaged("it does not start with a schema")
	}
	s.first = m.end
	return m.header, err
}

func (s *source) readFooter(window *columnar.Window) (schema object, err error) {
	const tailBytes = int64(4 + len(magic))
	if s.file.Size < int64(len(paddedMagic))+tailBytes {
		return schema, errCutShort()
	}
	tail, err := window.Bytes(s.file.Size-tailBytes, tailBytes)
	if err != nil {
		return schema, err
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	if string(tail[4:]) != magic || size > s.file.Size-tailBytes {
		return schema, errCutShort()
	} else if size > metadataLimit {
		return schema, columnar.TooLarge("the footer", metadataLimit)
	}
	data, err := window.Append(nil, s.file.Size-tailBytes-size, size)
	if err != nil {
		return schema, err
	}
	err = guard(func() error {
		footer := rootOf(data)
		for _, slot := range []int{footerDictionaries, footerBatches} {
			for block := range slices.Chunk(footer.vector(slot, blockBytes), blockBytes) {
				s.blocks = append(s.blocks, int64(binary.LittleEndian.Uint64(block)))
			}
		}
		schema = footer.child(footerSchema)
		return nil
	})
	return schema, err
}

// blockBytes is the size of the struct Block: an offset, and the lengths of a message's metadata and body.
const blockBytes = 24

func (s *source) flatten(fields []*field, prefix string, above []int) error {
	for i, f := range fields {
		name, err := s.limits.Name(prefix, f.name)
		if path := append(slices.Clip(above), i); err == nil && f.layout == structs && len(f.children) > 0 {
			err = s.flatten(f.children, name+".", path)
		} else {
			s.columns = append(s.columns, column{name, path, f})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Leaves returns the type of each leaf of a schema's message, or nil if that cannot be read.
func Leaves(schema []byte) (leaves []columnar.Scalar) {
	m, err := readMessage(&columnar.Window{File: bytes.NewReader(schema), End: int64(len(schema))}, 0)
	if err != nil || m.kind != schemaMessage {
		return nil
	}
	fields, _ := new(schemaReader).read(m.header)
	for _, f := range fields {
		f.newNode().Walk(func(n *columnar.Node) {
			if n.Shape == columnar.Leaf {
				leaves = append(leaves, n.Scalar)
			}
		})
	}
	return leaves
}
