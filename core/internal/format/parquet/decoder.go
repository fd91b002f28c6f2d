package parquet

import (
	"encoding/json/v2"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// decoder turns parcels into Batches. It keeps each leaf's last dictionary and
// page, since a later task is likely to go on with them.
type decoder struct {
	columns   []column
	cursors   []cursor
	scratch   scratch
	batchRows int

	task columnar.Packed
	rows int // left in the parcel
}

func newDecoder(setup format.Setup) (format.Decoder, error) {
	d := new(decoder)
	if err := json.Unmarshal(setup.Layout, &d.columns); err != nil {
		return nil, err
	}
	d.cursors = make([]cursor, 0, len(d.columns))
	for _, c := range d.columns {
		for i := range c.Leaves {
			d.cursors = append(d.cursors, newCursor(&c.Leaves[i], &d.scratch))
		}
	}
	d.batchRows = table.BatchRows(len(d.cursors))
	return d, nil
}

func (d *decoder) Reset(task []byte) { d.task, d.rows = task, 0 }

func (d *decoder) Next(b *table.Batch) (bool, error) {
	starts := d.rows == 0
	if starts && len(d.task) == 0 {
		return false, nil
	} else if starts {
		d.rows = d.task.Int()
	}
	b.Rows, b.Columns = min(d.rows, d.batchRows), slices.Grow(b.Columns[:0], len(d.columns))
	d.rows -= b.Rows
	cursors := d.cursors
	for _, c := range d.columns {
		if err := d.readColumn(&c, cursors[:len(c.Leaves)], b.Rows, starts); err != nil {
			return false, columnar.InColumn(err, c.Node.Name)
		}
		if err := c.Node.AddTo(b); err != nil {
			return false, err
		}
		cursors = cursors[len(c.Leaves):]
	}
	return true, nil
}

func noMorePages() (bool, error) { return false, nil }

func (d *decoder) readColumn(c *column, cursors []cursor, rows int, starts bool) error {
	for i := range cursors {
		if starts {
			if err := d.seek(&cursors[i]); err != nil {
				return err
			}
		}
		if err := cursors[i].readRows(rows, noMorePages); err != nil {
			return err
		}
	}
	a := assembly{c.Levels, cursors}
	if !a.fill(c.Node) || c.Node.Count != rows {
		return columnar.Damaged("the parts of a nested column do not agree")
	}
	return nil
}

// seek puts a leaf's cursor at the start of the parcel.
func (d *decoder) seek(c *cursor) error {
	if p, stored := d.takePage(); p != nil && p.offset != c.dictionary.offset {
		if err := c.openDictionary(p, stored); err != nil {
			return err
		}
	}
	p, stored := d.takePage()
	start := d.task.Int()
	if p != nil && (p.offset == 0 || *p != c.page || int(c.page.entries)-c.left > start) {
		if err := c.openPage(p, stored); err != nil {
			return err
		}
	}
	return c.skip(start - (int(c.page.entries) - c.left))
}

func (d *decoder) takePage() (p *page, stored []byte) {
	pages := columnar.UnpackSlice[page](&d.task)
	if len(pages) == 0 {
		return nil, nil
	}
	p = &pages[0]
	stored, d.task = d.task[:p.storedSize], d.task[p.storedSize:]
	return p, stored
}

// assembly fills a column's Nodes from what the cursors of its leaves have read.
// It has the levels and the cursors that are still to come.
type assembly struct {
	levels  []levels
	cursors []cursor
}

// fill reports whether the leaves below the Node agree.
func (a *assembly) fill(n *columnar.Node) bool {
	own, c := a.levels[0], &a.cursors[0]
	a.levels = a.levels[1:]
	n.Count, n.Null = c.entries, n.Null[:0]
	if len(c.definitions) > 0 || own.Repeats < c.values.Repeats {
		for i := range c.entries {
			if c.starts(i, own) {
				n.Null = append(n.Null, len(c.definitions) > 0 && c.definitions[i] < own.Defined)
			}
		}
		n.Count = len(n.Null)
	}
	values := n.Count
	switch n.Shape {
	case columnar.Leaf:
		a.cursors = a.cursors[1:]
		if c.values.hasStrings() {
			spread(&c.read.Spans, n.Null)
		} else {
			spread(&c.read.Words, n.Null)
		}
		n.Vector, n.Valid = c.read, c.lent && c.dictionary.valid
	case columnar.List, columnar.Map:
		values = c.spanItems(&n.Vector.Spans, own, a.levels[0])
	}
	for _, child := range n.Children {
		if !a.fill(child) || child.Count != values {
			return false
		}
	}
	return true
}

// starts reports whether an entry starts a value at some levels.
func (c *cursor) starts(entry int, at levels) bool {
	return (len(c.repetitions) == 0 || c.repetitions[entry] <= at.Repeats) && (len(c.definitions) == 0 || c.definitions[entry] >= at.Exists)
}

// spanItems finds each list's range of items. It returns their count, or -1 if one is in no list.
func (c *cursor) spanItems(spans *[]table.Span, list, item levels) int {
	lists, items := (*spans)[:0], uint32(0)
	for i := range c.entries {
		if c.starts(i, list) {
			lists = append(lists, table.Span{Start: items, End: items})
		}
		if c.starts(i, item) {
			if len(lists) == 0 {
				return -1
			}
			items++
			lists[len(lists)-1].End = items
		}
	}
	*spans = lists
	return int(items)
}

// spread moves values apart, to leave a place for each null.
func spread[T any](values *[]T, null []bool) {
	from := len(*values) - 1
	if len(null) == 0 {
		return
	}
	columnar.Extend(values, len(null)-len(*values))
	for to, all := len(null)-1, *values; to > from; to-- {
		if !null[to] {
			all[to], from = all[from], from-1
		}
	}
}
