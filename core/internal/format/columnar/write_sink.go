package columnar

import (
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// sink gathers Fragments into groups, has their lanes encoded, and writes them in order.
type sink struct {
	Writer
	site      format.Site
	schema    table.Schema
	splitRows int64

	// The group under way starts skip rows into its first Fragment. Its
	// segments lie in the store, and each lane lists where its own are.
	store              store
	lanes              [][]extent
	skip, rows, weight int
	allRows            int64

	started     []laneTask
	startedSize int
	spares      spares
	encoded     []byte

	result  format.Result
	file    FileWriter
	written int64 // rows in the file
	files   int
}

type laneTask struct {
	lane, rows int
	task       []byte
	wait       func(dst []byte) ([]byte, error)
}

func (w Writer) newSink(target format.Target, site format.Site) (format.Sink, error) {
	const leastWeight = 2 << 20
	w.GroupWeight = min(w.GroupWeight, max(site.Memory/8*5, leastWeight))
	return &sink{
		Writer: w, site: site, schema: writtenSchema(target), splitRows: target.Recipe.Output.SplitRows,
		store: store{scratch: site.Scratch, room: site.Memory * 3 / 4}, lanes: make([][]extent, laneCount(len(target.Schema))),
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
		taken, size := 0, s.weight
		for most := min(room, len(weights)-row); taken < most && size < s.GroupWeight; taken++ {
			size += int(weights[row+taken])
		}
		row, s.rows, s.weight, s.allRows = row+taken, s.rows+taken, size, s.allRows+int64(taken)
		if taken == room || size >= s.GroupWeight {
			if err := s.startGroup(); err != nil {
				return err
			}
		}
	}
	if s.rows > s.GroupRows/2 || s.weight > s.GroupWeight/2 { // by now the last group should be ready
		return s.writeStarted()
	}
	return nil
}

// keep puts a Fragment's segments in the store.
func (s *sink) keep(lanes Packed) error {
	all, err := s.store.put(lanes)
	for i := 0; i < len(s.lanes) && err == nil; i++ {
		size := len(UnpackSlice[byte](&lanes))
		end := all.size - len(lanes)
		s.lanes[i] = append(s.lanes[i], all.slice(end-size, end))
	}
	return err
}

// startGroup starts a task for each lane of the gathered rows.
func (s *sink) startGroup() (err error) {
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
		task := PackInt(PackInt(PackInt(s.spares.take(header+size), lane), s.skip), s.rows)
		for _, e := range extents {
			if task, err = s.store.appendExtent(task, e); err != nil {
				return err
			}
		}
		s.started, s.startedSize = append(s.started, laneTask{lane, s.rows, task, s.site.Pool.Start(task)}), s.startedSize+cap(task)
		s.lanes[lane] = extents[:0]
	}
	s.rows, s.weight = 0, 0
	s.store.clear()
	return nil
}

func (s *sink) writeStarted() (err error) {
	for err == nil && len(s.started) > 0 {
		err = s.writeOldest()
	}
	return err
}

func (s *sink) writeOldest() (err error) {
	t := s.started[0]
	s.started, s.startedSize = slices.Delete(s.started, 0, 1), s.startedSize-cap(t.task)
	if s.encoded, err = t.wait(s.encoded[:0]); err != nil {
		return err
	}
	s.spares = append(s.spares, t.task)
	if err := s.openFile(); err != nil {
		return err
	}
	if err := s.file.AddColumns(s.encoded); err != nil || t.lane < len(s.lanes)-1 {
		return err
	}
	if err := s.file.EndGroup(t.rows); err != nil {
		return err
	}
	s.written += int64(t.rows)
	if s.written == s.splitRows {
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
	s.store.clear()
}
