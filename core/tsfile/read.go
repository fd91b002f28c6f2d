package tsfile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Errors of reading wrap one of these, unless they come from the io.ReaderAt.
var (
	ErrNotTsFile = errors.New("this is not a TsFile")
	ErrDamaged   = errors.New("the TsFile is damaged")
	// ErrUnfinished comes with ErrDamaged.
	ErrUnfinished = errors.New("its end is missing, so it was cut short or is still being written")
	ErrUnreadable = errors.New("the TsFile cannot be read") // it is encrypted, or uses a feature that this package lacks
)

func errDamagedAt(offset int64, what string) error {
	return fmt.Errorf("%w at byte %d: %s", ErrDamaged, offset, what)
}

func errUnreadable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnreadable, fmt.Sprintf(format, args...))
}

// Reader reads a TsFile of version 3 or 4 by random access. It keeps up to 16 MB
// of the file. It neither consults the bloom filter, whose hash differs between
// Apache's writers, nor trusts the order of the index. A Reader and its Scanners
// are for one goroutine at a time.
type Reader struct {
	cache      *readCache // nil if it is layered
	layered    bool
	size       int64
	properties map[string]string
	version    int
	tables     []TableInfo
	dataEnd    int64 // the offset of the separator
	indexEnd   int64 // the offset of the file's metadata
}

// TableInfo describes a table. All devices of the tree model count as one table
// that has no name, tags or declared fields.
type TableInfo struct {
	Name string
	// Database is that of its Layers, if it has any.
	Database string
	Tags     []string // the segments of a DeviceID after the first
	Fields   []FieldInfo
	roots    []storedNode
	parts    []tablePart // from the oldest on
}

// FieldInfo names a field of a table, or a measurement of the tree model.
type FieldInfo struct {
	Name string
	Type Type
}

// IsTree reports whether the table stands for the tree model.
func (t TableInfo) IsTree() bool { return t.Name == "" }

// Open reads the metadata at the end of a file of size bytes.
func Open(file io.ReaderAt, size int64) (*Reader, error) { return open(file, size, cacheBytes) }

func open(file io.ReaderAt, size int64, cacheBudget int) (*Reader, error) {
	const headBytes, tailBytes = int64(len(Magic) + 1), int64(4 + len(Magic))
	if size < headBytes {
		return nil, ErrNotTsFile
	}
	r := &Reader{cache: newReadCache(file, size, cacheBudget), size: size}
	head, err := r.cache.appendRange(nil, 0, headBytes)
	if err != nil {
		return nil, err
	}
	r.version = int(head[len(Magic)])
	switch {
	case string(head[:len(Magic)]) != Magic:
		return nil, ErrNotTsFile
	case r.version == '0':
		return nil, errUnreadable("it has version 1 or 2, and only versions 3 and 4 are supported")
	case r.version != 3 && r.version != 4:
		return nil, errUnreadable("it has version %d, and only versions 3 and 4 are supported", r.version)
	}
	tailStart := max(size-tailBytes, headBytes)
	data, err := r.cache.appendRange(nil, tailStart, size)
	if err != nil {
		return nil, err
	}
	tail := cursor{data: data}
	r.indexEnd = tailStart - int64(tail.i32())
	if string(tail.bytes(len(Magic))) != Magic {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, ErrUnfinished)
	}
	if r.indexEnd < headBytes || r.indexEnd > tailStart {
		return nil, errDamagedAt(tailStart, "the length of the file's metadata is wrong")
	}
	if data, err = r.cache.appendRange(nil, r.indexEnd, tailStart); err != nil {
		return nil, err
	}
	if err := r.parseMetadata(&cursor{data: data}); err != nil {
		return nil, err
	}
	return r, nil
}

// Version is the version of the format that the file has.
func (r *Reader) Version() int { return r.version }

// Property is the value of one of the file's properties, or empty.
func (r *Reader) Property(name string) string { return r.properties[name] }

// Tables lists the tables by name. There is always at least one.
func (r *Reader) Tables() []TableInfo { return r.tables }

func (r *Reader) parseMetadata(in *cursor) error {
	var names []string
	var roots []storedNode
	tables := map[string]*TableInfo{}
	if r.version == 3 {
		names, roots = []string{""}, []storedNode{r.parseNode(in, true)}
	} else {
		for n := in.items(in.uvar()); n > 0 && !in.bad; n-- {
			names, roots = append(names, string(in.varString())), append(roots, r.parseNode(in, true))
		}
		for n := in.items(in.uvar()); n > 0 && !in.bad; n-- {
			table := parseTableInfo(in)
			tables[table.Name] = table
		}
	}
	r.dataEnd = in.i64()
	if r.version > 3 {
		r.properties = parseProperties(in)
	}
	if in.bad || r.dataEnd < 0 || r.dataEnd >= r.indexEnd {
		return errDamagedAt(r.indexEnd, "the file's metadata is malformed")
	}
	if level := r.properties["encryptLevel"]; level != "" && level != "0" {
		return errUnreadable("it is encrypted")
	}
	tree := &TableInfo{}
	for i, name := range names {
		table := tables[name]
		if table == nil || name == "" {
			table = tree
		}
		table.roots = append(table.roots, roots[i])
	}
	if len(tree.roots) > 0 || len(tables) == 0 {
		tables[""] = tree
	}
	for _, name := range slices.SortedFunc(maps.Keys(tables), CompareNames) {
		r.tables = append(r.tables, *tables[name])
	}
	return nil
}

func parseTableInfo(in *cursor) *TableInfo {
	const attributeCategory, timeCategory = 2, 3
	table, named := &TableInfo{Name: string(in.varString())}, map[string]bool{}
	for n := in.items(in.uvar()); n > 0 && !in.bad; n-- {
		column := FieldInfo{Name: string(in.intString()), Type: Type(in.u8())}
		if named[column.Name] {
			in.fail()
		}
		named[column.Name] = true
		in.bytes(2) // the encoding and compression that count are each chunk's own
		for range 2 * in.items(in.i32()) {
			in.intString()
		}
		switch in.i32() {
		case categoryTag:
			table.Tags = append(table.Tags, column.Name)
		case categoryField, attributeCategory:
			table.Fields = append(table.Fields, column)
		case timeCategory:
		default:
			in.fail()
		}
	}
	return table
}

// parseProperties passes over the bloom filter and reads the file's properties.
// Early files of version 4 end before either.
func parseProperties(in *cursor) map[string]string {
	if in.left() > 0 && len(in.bytes(in.uvar())) > 0 {
		in.uvar()
		in.uvar()
	}
	if in.left() == 0 {
		return nil
	}
	properties := map[string]string{}
	for range in.items(in.svar()) {
		key, value := string(in.varString()), string(in.varString())
		properties[key] = value
	}
	return properties
}
