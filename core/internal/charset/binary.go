package charset

import (
	"bytes"
	"strings"

	"rowmill/core/internal/table"
)

const (
	saveSheet = "save the sheet as CSV, and convert that"
	unpack    = "unpack it, and convert the file inside"
	export    = "export the table as CSV or JSON, and convert that"
	giveTable = "give CSV, TSV, JSON, xlsx, Parquet, Arrow, line protocol or TsFile"
)

// signature says what a file is that has magic at an offset.
type signature struct {
	offset       int
	magic        string
	what, remedy string
	// weak is set where a text file could begin the same way.
	weak bool
}

var signatures = []signature{
	{0, "\xD0\xCF\x11\xE0", "an Excel workbook (.xls, or one with a password) or another Office file", saveSheet, false},
	{0, "PK\x03\x04", "a zip archive", unpack, false},
	{0, "PK\x05\x06", "an empty zip archive", giveTable, false},
	{0, "%PDF-", "a PDF document", export, false},
	{0, `{\rtf`, "a rich text (RTF) document", "save it as plain text, and convert that", false},
	{0, "PAR1\x15", "a Parquet file", export, false},
	{0, "PAR1", "a Parquet file", export, true},
	{0, "ARROW1\x00", "an Arrow or Feather file", export, false},
	{0, "Obj\x01", "an Avro file", export, true},
	{0, "ORC", "an ORC file", export, true},
	{0, "SQLite format 3\x00", "an SQLite database", export, false},
	{4, "Standard Jet DB", "an Access database", export, true},
	{4, "Standard ACE DB", "an Access database", export, true},
	{0, "\x89HDF\r\n", "an HDF5 file", export, false},
	{0, "\x93NUMPY", "a NumPy array", export, true},
	{0, "\x1F\x8B", "compressed with gzip", unpack, false},
	{0, "\x28\xB5\x2F\xFD", "compressed with Zstandard", unpack, false},
	{0, "\xFD7zXZ\x00", "compressed with xz", unpack, false},
	{0, "\x04\x22\x4D\x18", "compressed with LZ4", unpack, false},
	{4, "1AY&SY", "compressed with bzip2", unpack, false},
	{0, "7z\xBC\xAF\x27\x1C", "a 7-Zip archive", unpack, false},
	{0, "Rar!\x1A\x07", "a RAR archive", unpack, false},
	{257, "ustar", "a tar archive", unpack, true},
	{0, "\x89PNG\r\n", "a PNG image", giveTable, false},
	{0, "\xFF\xD8\xFF", "a JPEG image", giveTable, false},
	{0, "GIF8", "a GIF image", giveTable, true},
	{0, "II*\x00", "a TIFF image", giveTable, false},
	{0, "MM\x00*", "a TIFF image", giveTable, false},
	{0, "RIFF", "an image, sound or video", giveTable, true},
	{4, "ftyp", "an image, sound or video", giveTable, true},
	{0, "\x7FELF", "a program", giveTable, false},
	{0, "MZ", "a program", giveTable, true},
}

// Binary says what a file is if it is not text that could hold a table, and
// returns nil if it is. The caller has dealt with gzip and TsFile.
func Binary(head []byte) *table.Problem {
	what, remedy := identify(head)
	if what == "" {
		return nil
	}
	return &table.Problem{Kind: table.BadData, Message: "the file is " + what, Remedy: remedy}
}

func identify(head []byte) (what, remedy string) {
	start := head[:min(len(head), inspected)]
	name, size := Mark(start)
	if strings.HasPrefix(name, "UTF-32") {
		return "text in UTF-32, which is not supported", resave
	}
	if name == utf16LEName || name == utf16BEName {
		return "", ""
	}
	binary := looksBinary(start)
	for _, s := range signatures {
		if bytes.HasPrefix(start[min(s.offset, len(start)):], []byte(s.magic)) && (binary || !s.weak) {
			return s.what, s.remedy
		}
	}
	if binary && !isTextWithZeros(head) {
		return "binary data, not text", giveTable
	}
	return identifyText(start[size:])
}

// looksBinary lets a stray control byte pass, and the zeros that a logger
// leaves after its last line. One in 14 random bytes is a control.
func looksBinary(start []byte) bool {
	text := bytes.TrimRight(start, "\x00")
	if len(text) == 0 || !isBreak(text[len(text)-1]) && !bytes.ContainsRune(text, '\n') {
		text = start
	}
	controls := 0
	for _, b := range text {
		if isControl(b) {
			controls++
		}
	}
	return controls >= 4 && controls*32 > len(text)
}

// isTextWithZeros reports whether a head is lines of text but for runs of NUL,
// which a logger leaves where it lost power.
func isTextWithZeros(head []byte) bool {
	var text []byte
	for len(head) > 0 && len(text) < inspected {
		before, after, _ := bytes.Cut(head, []byte("\x00\x00\x00\x00"))
		text, head = append(text, before...), bytes.TrimLeft(after, "\x00")
	}
	text = text[:min(len(text), inspected)]
	return table.CountLines(text) > 1 && !looksBinary(text)
}

// identifyText knows the text that is often saved under a table's name.
func identifyText(start []byte) (what, remedy string) {
	text := strings.ToLower(strings.TrimSpace(string(start)))
	switch {
	case strings.HasPrefix(text, "<!doctype html"), strings.HasPrefix(text, "<html"):
		return "a web page (HTML)", export
	case strings.HasPrefix(text, "<?xml"):
		return "an XML document", export
	case isASCII(start) && (bytes.Contains(start, []byte("\x1B$B")) || bytes.Contains(start, []byte("\x1B$)"))):
		return "text in an ISO-2022 encoding, which is not supported", resave
	}
	return "", ""
}
