package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// fileWriter joins chunks, and gathers the footer.
type fileWriter struct {
	out    *bufio.Writer
	offset int64
	footer writtenFooter
	paths  [][]string // by leaf
	group  spec.RowGroup
}

// writtenFooter is the parts of FileMetaData that are written.
type writtenFooter struct {
	Version      int32                `thrift:"1,required"`
	Schema       []spec.SchemaElement `thrift:"2,required"`
	NumRows      int64                `thrift:"3,required"`
	RowGroups    []marshalled         `thrift:"4,required"`
	CreatedBy    string               `thrift:"6,required"`
	ColumnOrders []spec.ColumnOrder   `thrift:"7,required"`
}

func newFileWriter(out io.Writer, schema table.Schema) (columnar.FileWriter, error) {
	w := &fileWriter{out: bufio.NewWriterSize(out, 64<<10), offset: int64(len(magic))}
	w.footer = writtenFooter{Version: 2, CreatedBy: "rowmill"}
	w.footer.Schema = []spec.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(schema)))}}
	for _, field := range schema {
		w.addField(field)
	}
	w.group.Columns = make([]spec.ColumnChunk, 0, len(w.paths))
	_, err := w.out.WriteString(magic)
	return w, err
}

func (w *fileWriter) addField(field table.Field) {
	addLeaf := func(f table.Field, repetition spec.FieldRepetitionType, path ...string) {
		f.Name = path[len(path)-1]
		e := elementOf(f)
		e.RepetitionType.V = repetition
		w.footer.Schema, w.paths = append(w.footer.Schema, e), append(w.paths, path)
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, spec.ColumnOrder{Value: new(spec.TypeDefinedOrder)})
	}
	strands := columnar.Strands(field)
	addGroups := func(logical spec.LogicalTypeValue, converted deprecated.ConvertedType, repeated string) {
		w.footer.Schema = append(w.footer.Schema, spec.SchemaElement{
			Name: field.Name, RepetitionType: thrift.New(spec.Optional), NumChildren: thrift.New[int32](1),
			LogicalType: spec.LogicalType{Value: logical}, ConvertedType: thrift.New(converted),
		}, spec.SchemaElement{Name: repeated, RepetitionType: thrift.New(spec.Repeated), NumChildren: thrift.New(int32(len(strands) - 1))})
	}
	switch field.Type {
	case table.List:
		addGroups(new(spec.ListType), deprecated.List, "list")
		addLeaf(strands[1], spec.Optional, field.Name, "list", "element")
	case table.Map:
		addGroups(new(spec.MapType), deprecated.Map, "key_value")
		addLeaf(strands[1], spec.Required, field.Name, "key_value", "key")
		addLeaf(strands[2], spec.Optional, field.Name, "key_value", "value")
	default:
		addLeaf(strands[0], spec.Optional, field.Name)
	}
}

func (w *fileWriter) AddColumns(encoded []byte) error {
	for len(encoded) > 0 {
		pages, rest, _ := cutPrefixed(encoded)
		var meta spec.ColumnMetaData
		size, err := unmarshal(rest, &meta)
		if err != nil {
			return table.AsProblem(err, table.Bug)
		}
		s := &meta.Statistics
		s.MinValue, s.MaxValue = bytes.Clone(s.MinValue), bytes.Clone(s.MaxValue)
		if meta.DataPageOffset > 0 {
			meta.DictionaryPageOffset = w.offset
		}
		if len(w.group.Columns) == 0 {
			w.group.FileOffset = w.offset
		}
		meta.DataPageOffset, meta.PathInSchema = meta.DataPageOffset+w.offset, w.paths[len(w.group.Columns)]
		w.group.Columns = append(w.group.Columns, spec.ColumnChunk{MetaData: meta})
		w.group.TotalByteSize += meta.TotalUncompressedSize
		w.group.TotalCompressedSize += meta.TotalCompressedSize
		if _, err := w.out.Write(pages); err != nil {
			return err
		}
		w.offset, encoded = w.offset+int64(len(pages)), rest[size:]
	}
	return nil
}

func (w *fileWriter) EndGroup(rows int) error {
	w.group.NumRows, w.group.Ordinal = int64(rows), int16(len(w.footer.RowGroups))
	group, err := thrift.Marshal(protocol, &w.group)
	w.footer.RowGroups, w.footer.NumRows = append(w.footer.RowGroups, group), w.footer.NumRows+int64(rows)
	w.group = spec.RowGroup{Columns: w.group.Columns[:0]}
	return err
}

func (w *fileWriter) Finish() error {
	footer, err := thrift.Marshal(protocol, &w.footer)
	if err != nil {
		return table.AsProblem(err, table.Bug)
	}
	if _, err := w.out.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)); err != nil {
		return err
	}
	return w.out.Flush()
}
