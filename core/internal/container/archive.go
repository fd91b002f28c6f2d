package container

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// IsZip reports whether an input starts as a zip archive, which may be empty.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// Archive is the files of a zip archive, in its order.
type Archive []Member

// Member is a file in an Archive.
type Member struct {
	// Name is its path, with forward slashes. It is only a label, and may lead anywhere.
	Name string
	file *zip.File
	what string
}

// OpenZip reads the directory of an archive, which messages call what.
func OpenZip(at io.ReaderAt, size int64, what string) (Archive, error) {
	reader, err := zip.NewReader(source{storage.Random{At: at, Size: size}}, size)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, explain(err, what)
	}
	reader.RegisterDecompressor(zip.Deflate, func(packed io.Reader) io.ReadCloser {
		size := int64(readAhead)
		if section, ok := packed.(*io.SectionReader); ok {
			size = min(size, section.Size())
		}
		return flate.NewReader(bufio.NewReaderSize(packed, int(size)))
	})
	var archive Archive
	for _, file := range reader.File {
		name := file.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's default, which has every byte
		}
		name = strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/")
		if file.Mode().IsRegular() && name != "" && !strings.HasSuffix(name, "/") {
			archive = append(archive, Member{name, file, what})
		}
	}
	return archive, nil
}

// Find returns the member of a name in any case, or nil.
func (a Archive) Find(name string) *Member {
	if i := slices.IndexFunc(a, func(m Member) bool { return strings.EqualFold(m.Name, name) }); i >= 0 {
		return &a[i]
	}
	return nil
}

// IsDocument reports whether the archive is one document in parts, as those of
// Office, OpenDocument and iWork are, rather than a folder of files.
func (a Archive) IsDocument() bool {
	marks := []string{"[Content_Types].xml", "_rels/.rels", "xl/workbook.xml", "mimetype", "Index/Document.iwa"}
	return slices.ContainsFunc(marks, func(name string) bool { return a.Find(name) != nil })
}

// Spend charges an Allowance with the members' stated sizes, past which none is read.
func (a Archive) Spend(allowance *Allowance) error {
	for _, member := range a {
		if err := allowance.Spend(member.file.UncompressedSize64); err != nil {
			return err
		}
	}
	return nil
}

// Size is the member's stated size, unpacked.
func (m Member) Size() int64 { return int64(min(m.file.UncompressedSize64, 1<<62)) }

// Open starts to unpack the member. Any failure comes from Read, and that of
// the checksum at the end.
func (m Member) Open() io.Reader {
	const encrypted = 1 // a bit of the flags
	if m.file.Flags&encrypted != 0 {
		return failed{&table.Problem{Kind: table.BadData, Message: "the " + m.what + " is protected by a password", Remedy: "unpack it, and convert what is inside"}}
	}
	reader, err := m.file.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		problem := table.Errorf(table.BadData, "the %s is compressed by method %d, and only deflate is read", m.what, m.file.Method)
		problem.Remedy = "unpack it, and convert what is inside"
		return failed{problem}
	case errors.Is(err, io.EOF):
		return failed{explain(io.ErrUnexpectedEOF, m.what)}
	case err != nil:
		return failed{explain(err, m.what)}
	}
	return explained{reader, m.what}
}

type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// source makes a Problem of a failure to read, so that it is not taken for damage.
type source struct{ storage.Random }

func (s source) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, zip.ErrFormat
	}
	data, _, err := s.Read(p[:0], offset, len(p))
	if err == nil && len(data) < len(p) {
		err = io.EOF
	}
	return len(data), err
}
