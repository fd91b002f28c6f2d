// Package arrow reads and writes Apache Arrow's IPC files (Feather 2) and streams,
// as specified at https://arrow.apache.org/docs/format/Columnar.html.
//
// A record batch may be of any size, and its values may lie anywhere in it or in
// a dictionary. So a Scan copies the stored values of some rows at a time, and
// leaves it to the Decoder to check and convert them.
package arrow

import (
	"bytes"
	"encoding/binary"
	"io"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// Formats is Arrow's file and its stream. The first reads both.
var Formats = []*format.Format{{
	Name: "arrow", Label: "Arrow (Feather)", Extensions: []string{".arrow", ".feather", ".ipc"}, MediaType: "application/vnd.apache.arrow.file",
	Read:  &format.Reading{Binary: true, Typed: true, Recognise: recognise, Open: open, NewDecoder: newDecoder},
	Write: writing(true),
}, {
	Name: "arrow-stream", Label: "Arrow stream", Extensions: []string{".arrows"}, MediaType: "application/vnd.apache.arrow.stream",
	Write: writing(false),
}}

func writing(asFile bool) *format.Writing {
	return columnar.Writer{
		GroupRows: 1 << 16, GroupWeight: 8 << 20, NewColumnWriter: newArrayWriter,
		NewFile: func(out io.Writer, schema table.Schema) (columnar.FileWriter, error) {
			return newFileWriter(out, schema, asFile)
		},
	}.Writing()
}

const (
	magic        = "ARROW1"
	paddedMagic  = magic + "\x00\x00"
	continuation = "\xff\xff\xff\xff" // starts a message, since version 0.15
)

func recognise(head []byte, _ bool) (bool, error) {
	if bytes.HasPrefix(head, []byte("FEA1\x00\x00\x00\x00")) {
		return false, columnar.NotRead("Feather 1", "write it as Feather 2, which pandas and R's arrow package do by default")
	}
	if bytes.HasPrefix(head, []byte(paddedMagic)) {
		return true, nil
	}
	// A stream starts with its schema's length, and the small offset of its root.
	rest, marked := bytes.CutPrefix(head, []byte(continuation))
	if len(rest) < 8 {
		return false, nil
	}
	size, root := int(binary.LittleEndian.Uint32(rest)), binary.LittleEndian.Uint32(rest[4:])
	if marked {
		return size > 0 && root%4 == 0 && root < 256, nil
	}
	m, err := readMessage(&columnar.Window{File: bytes.NewReader(head), End: int64(len(head))}, 0)
	return err == nil && m.kind == schemaMessage, nil
}
