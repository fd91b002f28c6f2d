package xlsx

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// taskBytes is the XML of a task. Tests make it small.
var taskBytes = 1 << 20

// A task is whole rows of XML, the dictionary of their shared strings unless
// the layout has that, and a trailer.
type trailer struct {
	xmlBytes int
	// before is the number of the row before the task's first, and filled that
	// of the last one before it that has a value.
	before, filled int
	last           bool
}

const trailerBytes = 3*4 + 1

func (t trailer) appendTo(dst []byte) []byte {
	for _, n := range []int{t.xmlBytes, t.before, t.filled} {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(n))
	}
	if t.last {
		return append(dst, 1)
	}
	return append(dst, 0)
}

func splitTask(task []byte) (xml, strings []byte, t trailer) {
	end := len(task) - trailerBytes
	number := func(i int) int { return int(binary.LittleEndian.Uint32(task[end+4*i:])) }
	t = trailer{number(0), number(1), number(2), task[len(task)-1] == 1}
	return task[:t.xmlBytes], task[t.xmlBytes:end], t
}

// scan cuts a sheet into tasks. It reads only the last rows of each.
type scan struct {
	sheet   sheet
	rows    *list
	strings *sharedStrings // nil if the layout has them
	next    trailer
	done    int64 // bytes of XML

	skimmer rowReader
	skimmed []skimmedRow
}

type skimmedRow struct {
	start, end, number         int
	stated, filled, hasNumbers bool
}

func (b *book) scan(s sheet, withStrings bool) *scan {
	sc := &scan{sheet: s, rows: openList(s.part, "sheetData", "row")}
	if withStrings {
		sc.strings = &b.strings
	}
	return sc
}

func (s *scan) Progress() int64 {
	return s.sheet.from + int64(float64(s.sheet.share)*min(float64(s.done)/float64(s.sheet.part.Size()+1), 1))
}

func (s *scan) Next(dst []byte) (task []byte, err error) {
	if s.next.last {
		return nil, io.EOF
	}
	if task, err = s.rows.next(dst, taskBytes); err != nil {
		return nil, err
	}
	xml := task[len(dst):]
	if s.strings != nil {
		end, err := s.strings.choose(xml)
		if err != nil {
			return nil, err
		}
		s.rows.putBack(xml[end:])
		xml = xml[:end]
	}
	t := s.next
	t.xmlBytes, t.last = len(xml), s.rows.ended()
	s.next.last = t.last
	if !t.last {
		t.xmlBytes, err = s.holdBack(xml)
	} else if s.strings != nil {
		err = s.strings.load(^uint32(0)) // for its checksum
	}
	task, s.done = task[:len(dst)+t.xmlBytes], s.done+int64(t.xmlBytes)
	if err == nil && s.strings != nil {
		task, err = s.strings.appendChosen(task)
	}
	return t.appendTo(task), err
}

// The last task has at least footerRows rows with values, or footerBytes of
// them, so that it can tell a footer.
const footerRows = 24

func footerBytes() int { return taskBytes / 8 }

// holdBack returns the last rows with values to the list, and the length of those before.
func (s *scan) holdBack(xml []byte) (int, error) {
	rows, err := s.skimTail(xml)
	if err != nil || len(rows) == 0 {
		return len(xml), err
	}
	last, filled := rows[len(rows)-1], lastFilled(rows)
	cut := footerStart(rows)
	end := len(xml)
	if cut < len(rows) {
		held := slices.Clone(xml[rows[cut].start:rows[filled].end])
		if !last.filled { // one empty row stands for all, of which there may be a million
			held = fmt.Appendf(held, `<row r="%d"/>`, last.number)
		}
		if len(held) < len(xml)-len(`<row r="1048576"/>`) && (cut > 0 || !last.filled) {
			s.rows.putBack(held)
			rows, end = rows[:cut], rows[cut].start
		}
	}
	if len(rows) > 0 {
		s.next.before = rows[len(rows)-1].number
	}
	if i := lastFilled(rows); i >= 0 {
		s.next.filled = rows[i].number
	}
	return end, nil
}

func lastFilled(rows []skimmedRow) int {
	i := len(rows) - 1
	for i >= 0 && !rows[i].filled {
		i--
	}
	return i
}

// footerStart returns the index of the first row to hold back.
func footerStart(rows []skimmedRow) int {
	cut, filled := len(rows), lastFilled(rows)
	for i, held := filled, 0; i >= 0 && rows[filled].end-rows[i].start < footerBytes(); i-- {
		if rows[i].filled {
			held++
		}
		// Between rows of numbers, the cut parts no header that repeats from its units.
		amongNumbers := i >= 2 && rows[i-2].hasNumbers && rows[i-1].hasNumbers && rows[i].hasNumbers
		if held <= footerRows || amongNumbers {
			cut = i
		}
		if held >= footerRows && amongNumbers {
			break
		}
	}
	return cut
}

// skimTail reads enough of the last rows to know their numbers, and to have one with values before those that are held back.
func (s *scan) skimTail(xml []byte) ([]skimmedRow, error) {
	for size := 16 << 10; ; size *= 3 {
		from := lastItem(xml[:max(len(xml)-size, 0)], "row", "sheetData")
		if first := (cursor{xml: xml, at: from}); first.next() && first.attribute("r") == nil {
			from = 0
		}
		rows, err := s.skim(xml, from)
		if err != nil || from == 0 || len(rows) > 0 && rows[0].stated && lastFilled(rows[:footerStart(rows)]) >= 0 {
			return rows, err
		}
	}
}

func (s *scan) skim(xml []byte, from int) ([]skimmedRow, error) {
	r := &s.skimmer
	r.cursor, r.number, s.skimmed = cursor{xml: xml, at: from}, s.next.before, s.skimmed[:0]
	for {
		r.data, r.cells = r.data[:0], r.cells[:0]
		start := r.at
		if more, err := r.nextRow(); !more {
			return s.skimmed, err
		}
		hasNumbers := slices.ContainsFunc(r.cells, func(c cell) bool { return c.literal })
		s.skimmed = append(s.skimmed, skimmedRow{start, r.at, r.number, r.stated, r.filled, hasNumbers})
	}
}

// lastRow reads through a sheet for the number of its last row with a value.
func (b *book) lastRow(sheet sheet) (number int, err error) {
	s := b.scan(sheet, false)
	var task []byte
	for !s.next.last {
		if task, err = s.Next(task[:0]); err != nil {
			return 0, err
		}
	}
	xml, _, t := splitTask(task)
	rows, err := s.skim(xml, 0)
	if i := lastFilled(rows); i >= 0 {
		return rows[i].number, err
	}
	return t.filled, err
}
