package jsonrows

import (
	"slices"

	"rowmill/core/internal/table"
)

// columnsOf returns the series of a list whose arrays are columns, if it has a
// name for each. Their times are in one of them, or in an array beside the list.
func columnsOf(list *node) *series {
	object := list.parent
	if object == nil || len(list.item.lengths) == 0 {
		return nil
	}
	count, height := list.lengths[0], list.item.lengths[0]
	s := &series{list: list, tuples: true, byColumn: true, place: -1, measures: true, names: namesBeside(list, count)}
	if s.names == nil && object.parent != nil {
		object.parent.within(func(m *node) {
			if s.names == nil && m.namesPlaces(count) {
				s.names = m
			}
		})
	}
	if s.names == nil {
		return nil
	}
	for _, m := range object.members {
		// A square is read by row, unless it is IoTDB's.
		if m.item != nil && m.item.isTime(m.key) && m.lengths[0] == height && (count != height || s.names.key == "expressions") {
			s.time, s.beside = m.item, []*node{m, list}
			return s
		}
	}
	var columns []*node
	for _, array := range membersOf(list.first) {
		column := new(node)
		(&sketcher{left: sketchValues}).add(column, array, 0)
		columns = append(columns, column.item)
	}
	isTime := func(n *node) bool { return n != nil && n.isTime(timeColumn) }
	s.place = slices.IndexFunc(columns, isTime)
	if s.place < 0 || len(columns) != count || slices.ContainsFunc(columns[s.place+1:], isTime) || count < 2 || namesBeside(list, height) != nil && count != height {
		return nil
	}
	s.time = columns[s.place]
	return s
}

// AppendByRow appends an array of rows, given one of columns. Any other text is appended as it is.
func AppendByRow(dst, text []byte) ([]byte, *table.Problem) {
	if e := skim(text, 0); text[0] != '[' || peek(text, skipSpace(text, 1)) != '[' || !e.closed {
		return append(dst, text...), nil
	}
	var columns [][][]byte
	for _, array := range membersOf(text) {
		var cells [][]byte
		for _, cell := range membersOf(array) {
			cells = append(cells, cell)
		}
		columns = append(columns, cells)
		if array[0] != '[' || len(cells) != len(columns[0]) {
			return dst, badData(array, "the columns are not arrays of one length", "mend them")
		}
	}
	dst = append(dst, '[')
	for row := range columns[0] {
		if row > 0 {
			dst = append(dst, ',')
		}
		separator := byte('[')
		for _, cells := range columns {
			dst, separator = append(append(dst, separator), cells[row]...), ','
		}
		dst = append(dst, ']')
	}
	return append(dst, ']'), nil
}
