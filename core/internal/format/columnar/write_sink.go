package columnar

import (
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// groupBytes is the weight at which a group ends, however few its rows.
const groupBytes = 40 << 20

// sink gathers Fragments into groups, has their lanes encoded, and writes them in order.
type sink struct {
	Writer
	site      format.Site
	schema    table.Schema
	splitRows int64

	// The group under way starts skip rows into its first Fragment. Its
	// segments lie in the spool, and each lane lists where its own are.
	spool            *storage.Spool
	lanes            [][]extent
	skip, rows, size int
	allRows          int64

	started     []laneTask
	startedSize int
	spare       [][]byte // by lane, the memory of its last task
	encoded     []byte

	result  format.Result
	file    FileWriter
	written int64 // rows in the file
	files   int
}

type extent struct {
	offset int64
	size   int
}

type laneTask struct {
	lane, rows int
	task       []byte
	wait       func(dst []byte) ([]byte, error)
}

func (w Writer) newSink(target format.Target, site format.Site) (format.Sink, error) {
	lanes, scratch := laneCount(len(target.Schema)), &storage.Scratch{FS: site.Scratch.FS, Memory: site.Memory}
	return &sink{
		Writer: w, site: site, schema: writtenSchema(target), splitRows: target.Recipe.Output.SplitRows,
		spool: scratch.NewSpool(), lanes: make([][]extent, lanes), spare: make([][]byte, lanes),
	}, nil
}

func (s *sink) Add(f format.Fragment) error {
	if f.Rows == 0 {
		return nil
	}
	lanes := Packed(f.Bytes)
	weights := UnpackSlice[uint32](&lanes)
	for row := 0; row < len(weights); {
		if s.rows == 0 {
			s.skip = row
		}
		if err := s.keep(lanes); err != nil {
			return err
		}
		room := s.GroupRows - s.rows
		if s.splitRows > 0 {
			room = int(min(int64(room), s.splitRows-s.allRows%s.splitRows))
		}
		taken, size := 0, s.size
		for most := min(room, len(weights)-row); taken < most && size < groupBytes; taken++ {
			size += int(weights[row+taken])
		}
		row, s.rows, s.size, s.allRows = row+taken, s.rows+taken, size, s.allRows+int64(taken)
		if taken == room || size >= groupBytes {
			if err := s.startGroup(); err != nil {
				return err
			}
		}
	}
	if s.rows > s.GroupRows/2 || s.size > groupBytes/2 { // by now the last group should be ready
		return s.writeStarted()
	}
	return nil
}

// keep puts a Fragment's segments in the spool.
func (s *sink) keep(lanes Packed) error {
	for i := range s.lanes {
		segments := UnpackSlice[byte](&lanes)
		s.lanes[i] = append(s.lanes[i], extent{s.spool.Size(), len(segments)})
		if _, err := s.spool.Write(segments); err != nil {
			return err
		}
	}
	return nil
}

// startGroup starts a task for each lane of the gathered rows.
func (s *sink) startGroup() error {
	if err := s.writeStarted(); err != nil {
		return err
	}
	for lane, extents := range s.lanes {
		size := 0
		for _, e := range extents {
			size += e.size
		}
		for len(s.started) > 0 && s.startedSize+size > s.site.Memory/2 {
			if err := s.writeOldest(); err != nil {
				return err
			}
		}
		const header = 32
		task := Resize(&s.spare[lane], header+size)[:0]
		task = PackInt(PackInt(PackInt(task, lane), s.skip), s.rows)
		for _, e := range extents {
			if _, err := s.spool.ReadAt(Extend(&task, e.size), e.offset); err != nil {
				return err
			}
		}
		s.started, s.startedSize = append(s.started, laneTask{lane, s.rows, task, s.site.Pool.Start(task)}), s.startedSize+len(task)
		s.lanes[lane] = extents[:0]
	}
	s.rows, s.size = 0, 0
	return s.spool.Close()
}

func (s *sink) writeStarted() (err error) {
	for err == nil && len(s.started) > 0 {
		err = s.writeOldest()
	}
	return err
}

func (s *sink) writeOldest() (err error) {
	t := s.started[0]
	s.started, s.startedSize = s.started[1:], s.startedSize-len(t.task)
	if s.encoded, err = t.wait(s.encoded[:0]); err != nil {
		return err
	}
	if cap(t.task) > s.site.Memory/2/len(s.lanes) {
		s.spare[t.lane] = nil
	}
	if err := s.openFile(); err != nil {
		return err
	}
	if err := s.file.AddColumns(s.encoded); err != nil || t.lane < len(s.lanes)-1 {
		return err
	}
	if err := s.file.EndGroup(t.rows); err != nil {
		return err
	}
	if s.written += int64(t.rows); s.written == s.splitRows {
		return s.finishFile()
	}
	return s.site.Context.Err()
}

func (s *sink) openFile() (err error) {
	if s.file != nil {
		return nil
	}
	if s.result, err = s.site.Create(); err != nil {
		return err
	}
	s.files++
	s.file, err = s.NewFile(s.result, s.schema)
	return err
}

func (s *sink) finishFile() error {
	if err := s.file.Finish(); err != nil {
		return err
	}
	rows := s.written
	s.file, s.written = nil, 0
	return s.result.Finish(rows)
}

func (s *sink) Finish() error {
	if s.rows > 0 {
		if err := s.startGroup(); err != nil {
			return err
		}
	}
	if err := s.writeStarted(); err != nil || s.file == nil && s.files > 0 {
		return err
	}
	if err := s.openFile(); err != nil {
		return err
	}
	return s.finishFile()
}

func (s *sink) Close() {
	for _, t := range s.started {
		_, _ = t.wait(nil) // its outcome no longer matters
	}
	s.started = nil
	s.spool.Close()
}
