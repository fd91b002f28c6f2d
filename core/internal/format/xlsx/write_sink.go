package xlsx

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zip"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Tests make these small.
var (
	// pieceBytes is the size of a piece's rows, which make about five times as much XML.
	pieceBytes = 512 << 10
	sheetRows  = 1 << 20
)

// sink numbers rows, and deals them to pieces, sheets and files.
type sink struct {
	site      format.Site
	name      string // of the first sheet
	header    []byte
	splitRows int64
	// head starts every sheet. It is made from the first piece's rows.
	head []byte

	file     format.Result
	buffer   *bufio.Writer
	archive  *zip.Writer
	fileRows int64
	sheets   int

	entry *zip.FileHeader // of the sheet under way, or nil
	sheet io.Writer
	// started counts the sheet's rows in earlier pieces, and waiting those in rows.
	started, waiting int
	rows             []byte

	running  []running
	spare    []byte
	deflated []byte
}

type running struct {
	piece []byte
	wait  func(dst []byte) ([]byte, error)
}

func newSink(target format.Target, site format.Site) (format.Sink, error) {
	stem, _ := table.SplitName(target.Name)
	return &sink{
		site: site, name: cmp.Or(target.Table, stem), header: headerRow(target.Header),
		splitRows: target.Recipe.Output.SplitRows,
	}, nil
}

func (s *sink) Add(f format.Fragment) error {
	for rows := f.Bytes; len(rows) > 0; {
		if err := s.makeRoom(); err != nil {
			return err
		}
		_, rest := cutRow(rows)
		s.rows, rows = append(s.rows, rows[:len(rows)-len(rest)]...), rest
		s.waiting, s.fileRows = s.waiting+1, s.fileRows+1
	}
	return nil
}

// makeRoom ends the file, the sheet or the piece that is full, and starts the next.
func (s *sink) makeRoom() (err error) {
	switch {
	case s.file != nil && s.fileRows == s.splitRows:
		err = s.Finish()
	case s.started+s.waiting == sheetRows:
		err = s.endSheet()
	case len(s.rows) >= pieceBytes && s.waiting > 1:
		err = s.startPiece(0)
	}
	if err == nil && s.entry == nil {
		err = s.startSheet()
	}
	return err
}

func (s *sink) startFile() (err error) {
	if s.file, err = s.site.Create(); err != nil {
		return err
	}
	s.buffer = bufio.NewWriterSize(s.file, 32<<10)
	s.archive, s.fileRows, s.sheets = zip.NewWriter(s.buffer), 0, 0
	return s.writeParts(firstParts())
}

func (s *sink) startSheet() (err error) {
	const sizesFollow = 1 << 3 // a bit of the flags
	if s.file == nil {
		if err := s.startFile(); err != nil {
			return err
		}
	}
	s.sheets++
	s.entry = newEntry("xl/" + sheetPath(s.sheets))
	s.entry.Flags = sizesFollow
	s.sheet, err = s.archive.CreateRaw(s.entry)
	s.rows, s.waiting = append(s.rows, s.header...), min(len(s.header), 1)
	return err
}

// newEntry has the earliest date that a zip can hold, so that equal tables give equal files.
func newEntry(name string) *zip.FileHeader {
	const january1, deflateVersion = 1<<5 | 1, 20
	return &zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: january1, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion} //nolint:staticcheck // Modified would add a field that raw entries ignore
}

func (s *sink) startPiece(last byte) error {
	if err := s.collect(max(s.site.Pool.Depth(), 1) - 1); err != nil {
		return err
	}
	if s.head == nil {
		s.head = sheetHead(s.rows, s.header != nil)
	}
	var head []byte
	if s.started == 0 {
		head = s.head
	}
	piece := append(append(startPiece(s.spare[:0], s.started+1, head), s.rows...), last)
	s.running = append(s.running, running{piece, s.site.Pool.Start(piece)})
	s.started, s.waiting, s.rows, s.spare = s.started+s.waiting, 0, s.rows[:0], nil
	return nil
}

// collect writes the oldest pieces, until only so many are running.
func (s *sink) collect(leave int) (err error) {
	for len(s.running) > leave {
		oldest := s.running[0]
		s.running = s.running[1:]
		if s.deflated, err = oldest.wait(s.deflated[:0]); err != nil {
			return err
		}
		end := len(s.deflated) - pieceTrailer
		crc, size := binary.LittleEndian.Uint32(s.deflated[end:]), binary.LittleEndian.Uint64(s.deflated[end+4:])
		s.entry.CRC32 = joinCRCs(s.entry.CRC32, crc, size)
		s.entry.UncompressedSize64 += size
		s.entry.CompressedSize64 += uint64(end)
		s.spare = oldest.piece
		if _, err := s.sheet.Write(s.deflated[:end]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) endSheet() error {
	if err := s.startPiece(1); err != nil {
		return err
	}
	err := s.collect(0)
	// The zip.Writer takes the sizes when the next entry starts, the short ones from these fields.
	s.entry.CompressedSize = uint32(min(s.entry.CompressedSize64, math.MaxUint32))     //nolint:staticcheck // see above
	s.entry.UncompressedSize = uint32(min(s.entry.UncompressedSize64, math.MaxUint32)) //nolint:staticcheck // see above
	s.entry, s.started = nil, 0
	return err
}

func (s *sink) Finish() error {
	if s.entry == nil {
		if err := s.startSheet(); err != nil {
			return err
		}
	}
	if err := s.endSheet(); err != nil {
		return err
	}
	if s.sheets > 1 {
		s.site.Note(table.Guess{Setting: "split-rows", Text: fmt.Sprintf("The rows fill %d sheets, since one holds %d.", s.sheets, sheetRows)})
	}
	if err := s.writeParts(lastParts(s.name, s.sheets)); err != nil {
		return err
	}
	if err := cmp.Or(s.archive.Close(), s.buffer.Flush()); err != nil {
		return err
	}
	file := s.file
	s.file = nil
	return file.Finish(s.fileRows)
}

func (s *sink) writeParts(parts []part) error {
	for _, p := range parts {
		w, err := s.archive.CreateHeader(newEntry(p.name))
		if err == nil {
			_, err = io.WriteString(w, declaration+p.xml)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) Close() {
	for _, r := range s.running {
		s.deflated, _ = r.wait(s.deflated[:0])
	}
	s.running = nil
}
