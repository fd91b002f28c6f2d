package tsfile

import (
	"slices"
	"strconv"
	"strings"
)

// Magic opens and closes every TsFile.
const Magic = "TsFile"

// Version is the version of the format that a Writer writes.
const Version = 4

// Markers lead each part of the data area. A chunk's marker is one of the two
// chunk markers, with maskTime or maskValue set in an aligned device.
const (
	markerGroup        = 0x00
	markerChunk        = 0x01 // of several pages
	markerSeparator    = 0x02
	markerOnePageChunk = 0x05

	// The masks also serve in the flags of a series' metadata.
	maskTime       = 0x80
	maskValue      = 0x40
	flagManyChunks = 0x01
)

// The kinds of index node.
const (
	nodeInternalDevice = iota
	nodeLeafDevice
	nodeInternalMeasurement
	nodeLeafMeasurement
)

// The categories of a table's columns.
const (
	categoryTag = iota
	categoryField
)

// Type is the type of a series.
type Type uint8

// The types, with the format's own numbers.
const (
	Boolean   Type = 0
	Int32     Type = 1
	Int64     Type = 2
	Float     Type = 3
	Double    Type = 4
	Text      Type = 5
	Vector    Type = 6 // the time column of an aligned device
	Timestamp Type = 8
	Date      Type = 9 // year×10000 + month×100 + day, in the years 1000 to 9999
	Blob      Type = 10
	String    Type = 11 // Text, with a least and a greatest value in its statistics
)

var typeNames = []string{"BOOLEAN", "INT32", "INT64", "FLOAT", "DOUBLE", "TEXT", "VECTOR", "UNKNOWN", "TIMESTAMP", "DATE", "BLOB", "STRING", "OBJECT"}

func (t Type) String() string { return nameOf(typeNames, t) }

// IsValue reports whether t is one of the ten types that a field can have.
func (t Type) IsValue() bool { return t <= Text || Timestamp <= t && t <= String }

// IsFloat reports whether a Column of this type uses Floats.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// IsBinary reports whether a Column of this type uses Data and Ends.
func (t Type) IsBinary() bool { return t == Text || t == Blob || t == String }

// Bits is the width in which encodings treat a value that is not binary.
func (t Type) Bits() int {
	if t == Boolean || t == Int32 || t == Float || t == Date {
		return 32
	}
	return 64
}

// Encoding is how the values of a page become bytes.
type Encoding uint8

// The encodings, with the format's own numbers.
const (
	Plain      Encoding = 0
	Dictionary Encoding = 1
	RLE        Encoding = 2
	TS2Diff    Encoding = 4
	Gorilla    Encoding = 8
	Zigzag     Encoding = 9
	Chimp      Encoding = 11
	Sprintz    Encoding = 12
	RLBE       Encoding = 13
)

var encodingNames = []string{"PLAIN", "DICTIONARY", "RLE", "DIFF", "TS_2DIFF", "BITMAP", "GORILLA_V1", "REGULAR", "GORILLA", "ZIGZAG", "FREQ", "CHIMP", "SPRINTZ", "RLBE", "CAMEL"}

func (e Encoding) String() string { return nameOf(encodingNames, e) }

// isScaled reports whether an encoding stores floats as integers, rounded to some decimals.
func isScaled(e Encoding) bool { return e == RLE || e == TS2Diff }

// Compression is how an encoded page is compressed.
type Compression uint8

// The compressions, with the format's own numbers.
const (
	Uncompressed Compression = 0
	Snappy       Compression = 1 // a raw block
	Gzip         Compression = 2
	LZ4          Compression = 7 // a raw block
	Zstd         Compression = 8
	LZMA2        Compression = 9 // in an .xz container
)

var compressionNames = []string{"UNCOMPRESSED", "SNAPPY", "GZIP", "LZO", "SDT", "PAA", "PLA", "LZ4", "ZSTD", "LZMA2"}

func (c Compression) String() string { return nameOf(compressionNames, c) }

// Compressions lists the compressions in use.
func Compressions() []Compression {
	return []Compression{Uncompressed, Snappy, Gzip, LZ4, Zstd, LZMA2}
}

func nameOf[E ~uint8](names []string, e E) string {
	if int(e) < len(names) {
		return names[e]
	}
	return "number " + strconv.Itoa(int(e))
}

// Parse finds among choices the Type, Encoding or Compression that has a name,
// in any letter case.
func Parse[E interface{ String() string }](name string, choices []E) (found E, ok bool) {
	i := slices.IndexFunc(choices, func(e E) bool { return strings.EqualFold(e.String(), name) })
	if i < 0 {
		return found, false
	}
	return choices[i], true
}
