package parquet

import (
	"encoding/binary"
	"slices"

	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// footer is the parts of FileMetaData that are read. All of it would take ten times the memory.
type footer struct {
	Schema    []spec.SchemaElement `thrift:"2,required"`
	RowGroups []rowGroup           `thrift:"4,required"`
	Metadata  []keyValue           `thrift:"5,optional"`
}

type keyValue struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

type rowGroup struct {
	Chunks []chunk `thrift:"1,required"`
	Rows   int64   `thrift:"3,required"`
}

type chunk struct {
	FilePath string                    `thrift:"1,optional"`
	Meta     chunkMeta                 `thrift:"3,optional"`
	Crypto   spec.ColumnCryptoMetaData `thrift:"8,optional"`
}

type chunkMeta struct {
	Codec            spec.CompressionCodec `thrift:"4,required"`
	Entries          int64                 `thrift:"5,required"`
	Size             int64                 `thrift:"6,required"`
	StoredSize       int64                 `thrift:"7,required"`
	DataOffset       int64                 `thrift:"9,required"`
	DictionaryOffset int64                 `thrift:"11,optional"`
}

// start is the offset of the chunk's first page.
func (m *chunkMeta) start() int64 {
	if m.DictionaryOffset > 0 && (m.DictionaryOffset < m.DataOffset || m.DataOffset == 0) {
		return m.DictionaryOffset
	}
	return m.DataOffset
}

func errEncrypted() error {
	return columnar.NotRead("encrypted Parquet", "have the program that holds the key write it without encryption")
}

func open(files []format.File, o format.Options) ([]*format.Table, error) {
	f, end, err := readFooter(files[0])
	if err != nil {
		return nil, err
	}
	columns, leaves, err := readSchema(f)
	if err != nil {
		return nil, err
	}
	for _, group := range f.RowGroups {
		if len(group.Chunks) != leaves || group.Rows < 0 {
			return nil, columnar.Damaged("a row group does not match the schema")
		}
	}
	source := columnar.Source{Choose: func(chosen []int) (any, func() (format.Scan, error)) {
		layout := make([]column, len(chosen))
		for i, at := range chosen {
			layout[i] = columns[at]
		}
		return layout, func() (format.Scan, error) {
			return newScan(&columnar.Window{File: files[0].At, End: end}, f.RowGroups, layout, o.Scratch), nil
		}
	}}
	for _, c := range columns {
		source.Columns = append(source.Columns, c.Node)
	}
	return source.Tables(o)
}

// readFooter also returns the footer's offset, where the pages end.
func readFooter(file format.File) (*footer, int64, error) {
	const tailBytes, limit = 8, 256 << 20
	window := columnar.Window{File: file.At, End: file.Size}
	cutShort := table.Errorf(table.BadData, "the file does not end as Parquet does, so it may be cut short")
	cutShort.Remedy = "copy it again, or wait until it is written"
	if file.Size < int64(len(magic))+tailBytes {
		return nil, 0, cutShort
	}
	tail, err := window.Bytes(file.Size-tailBytes, tailBytes)
	if err != nil {
		return nil, 0, err
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	start := file.Size - tailBytes - size
	switch {
	case string(tail[4:]) == encryptedMagic:
		return nil, 0, errEncrypted()
	case string(tail[4:]) != magic || start < int64(len(magic)):
		return nil, 0, cutShort
	case size > limit:
		return nil, 0, columnar.TooLarge("the footer", limit)
	}
	data, err := window.Bytes(start, size)
	if err != nil {
		return nil, 0, err
	}
	f := new(footer)
	if _, err := unmarshal(data, f); err != nil || len(f.Schema) == 0 {
		return nil, 0, columnar.Damaged("its footer cannot be read")
	}
	return f, start, nil
}

// metadata returns the value of a key, and whether there is one.
func (f *footer) metadata(key string) (string, bool) {
	if i := slices.IndexFunc(f.Metadata, func(pair keyValue) bool { return pair.Key == key }); i >= 0 {
		return f.Metadata[i].Value, true
	}
	return "", false
}
