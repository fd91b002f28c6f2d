package pivot

import (
	"encoding/binary"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/spill"
)

// joiner runs the sort's tasks. A result is frames: of a duplicate, or of a wide
// record, numbered by the length of its head and its ids.
type joiner struct {
	*layout
	task    spill.Task
	keyed   []int // the wide columns of the ids in a key
	text    []byte
	ends    []int
	filled  []int64 // by name, the last group that had a value for it
	visited int64   // groups
}

func newJoiner(target format.Target) (format.Runner, error) {
	l, err := newLayout(target)
	if err != nil {
		return nil, err
	}
	j := &joiner{layout: l}
	for column, id := range l.ids {
		if !l.dropped[id] {
			j.keyed = append(j.keyed, column)
		}
	}
	return j, nil
}

func (j *joiner) Run(dst, task []byte) ([]byte, error) {
	_, task = spill.CutSample(task)
	j.task.Reset(task)
	dst = slices.Grow(dst, len(task))
	for _, group := range j.task.Groups {
		rising := j.task.Collect(group, longForm)
		first := j.task.Row(j.task.Points[0])
		if !rising && j.repeats() {
			j.task.Sort()
			dst = j.task.DropDuplicates(dst, j.keepLast)
		}
		frame := len(dst)
		start := frame + spill.FrameHeadBytes
		dst = binary.LittleEndian.AppendUint64(append(dst, make([]byte, spill.FrameHeadBytes)...), uint64(first))
		dst = j.appendIDs(append(dst, 0, 0, 0, 0), j.task.Key(group))
		binary.LittleEndian.PutUint32(dst[frame:], uint32(len(dst)-start))
		for _, p := range j.task.Points {
			if j.isPlaceholder(p.Order) {
				continue
			}
			record := task[p.At:]
			dst = appendCell(dst, len(j.ids)+int(p.Order), record[3], record[spill.HeadBytes:], longForm.Size(record)-spill.HeadBytes)
		}
		binary.LittleEndian.PutUint32(dst[frame+4:], uint32(len(dst)-start))
		binary.LittleEndian.PutUint32(dst[start+wideForm.SizeAt:], uint32(len(dst)-start))
	}
	return dst, nil
}

// repeats reports whether the group in hand has a name twice.
func (j *joiner) repeats() bool {
	j.visited++
	for _, p := range j.task.Points {
		if int(p.Order) >= len(j.filled) {
			j.filled = append(j.filled, make([]int64, int(p.Order)+1-len(j.filled))...)
		}
		if j.filled[p.Order] == j.visited {
			return true
		}
		j.filled[p.Order] = j.visited
	}
	return false
}

// appendIDs appends the cells that a key holds.
func (j *joiner) appendIDs(dst, key []byte) []byte {
	text, ends, rest := j.text[:0], j.ends[:0], key[spill.KeyHashBytes:]
	ends = append(ends, 0)
	for len(rest) > 0 {
		text, rest = spill.CutKeyText(text, rest)
		ends = append(ends, len(text))
	}
	j.text, j.ends = text, ends
	marks := text[ends[len(j.keyed)]:]
	for i, column := range j.keyed {
		var mark byte
		if len(marks) > 0 {
			mark = marks[i]
		}
		dst = appendCell(dst, column, mark, text[ends[i]:], ends[i+1]-ends[i])
	}
	return dst
}

// appendCell appends a cell whose value is the first n bytes of text.
func appendCell(dst []byte, column int, marks byte, text []byte, n int) []byte {
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(column)), uint64(n)<<markBits|uint64(marks))
	dst = slices.Grow(dst, n+8)
	copyShort(dst[len(dst):cap(dst)], text, n)
	return dst[:len(dst)+n]
}
