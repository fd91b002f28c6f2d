// Package parquet reads and writes Apache Parquet, as specified at
// https://github.com/apache/parquet-format.
//
// A Scan reads only page headers, and hands out the pages as they are stored.
// What would make a task too large it decodes itself, and passes on as plain
// pages: long pages, those of large dictionaries, and those of lists.
//
// The metadata's types and their Thrift coding are parquet-go's. Its encodings of
// values are not used: they allocate whatever a page claims to hold, and their
// SIMD kernels do not compile with this version of Go.
package parquet

import (
	"bytes"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
)

// Formats is Apache Parquet.
var Formats = []*format.Format{{
	Name: "parquet", Label: "Parquet", Extensions: []string{".parquet"}, MediaType: "application/vnd.apache.parquet",
	Read:  &format.Reading{Binary: true, Typed: true, Recognise: recognise, Open: open, NewDecoder: newDecoder},
	Write: columnar.Writer{GroupRows: 1 << 20, GroupWeight: 40 << 20, NewFile: newFileWriter, NewColumnWriter: newChunkWriter}.Writing(),
}}

const magic, encryptedMagic = "PAR1", "PARE"

// recognise looks for the magic, and after it for a byte that a header such as "PAR1,PAR2" would not have.
func recognise(head []byte, _ bool) (bool, error) {
	if !bytes.HasPrefix(head, []byte(magic)) && !bytes.HasPrefix(head, []byte(encryptedMagic)) {
		return false, nil
	}
	return slices.ContainsFunc(head[len(magic):min(len(head), 8)], func(c byte) bool { return c < '\t' || c == 0x15 }), nil
}
