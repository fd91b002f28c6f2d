package pivot

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
)

// Gatherer is the Sink of a pivot. It makes no file, but a Wide table.
type Gatherer struct {
	*layout
	site       format.Site
	long, wide *spill.Sorter

	labels    []string // the names so far
	numbers   map[string]uint32
	renumber  []uint32 // the names of the Fragment in hand
	rows, end int64    // the count of the long rows, and the id past the last

	// held is the last wide record, which the next task goes on with if it is so
	// large that it was cut. It starts with so many bytes of head and ids.
	held              []byte
	idsEnd            int
	wideRows, written int64
	replaced          int64 // values, in a join
	result            *Wide
}

// NewGatherer returns a Gatherer, which must be closed.
func NewGatherer(target format.Target, site format.Site) (*Gatherer, error) {
	l, err := newLayout(target)
	if err != nil {
		return nil, err
	}
	memory := min(site.Memory, 1<<30)
	scratch := func() (spill.File, error) { return site.Scratch.Create() }
	return &Gatherer{layout: l, site: site, long: spill.NewSorter(memory, memory, scratch), numbers: map[string]uint32{}}, nil
}

// Add gives a Fragment's names their numbers in the whole table, and keeps its run.
func (g *Gatherer) Add(f format.Fragment) error {
	if f.Rows == 0 {
		return nil
	}
	count, names, run := spill.CutFrame(f.Bytes)
	g.renumber = g.renumber[:0]
	same := true
	var name []byte
	for local := range count {
		name, names = spill.CutKeyText(name[:0], names)
		number, known := g.numbers[string(name)]
		if !known {
			number, g.labels = uint32(len(g.labels)), append(g.labels, string(name))
			g.numbers[g.labels[number]] = number
		}
		g.renumber, same = append(g.renumber, number), same && number == local
	}
	if len(g.ids)+len(g.labels) > table.MaxColumns {
		problem := table.Errorf(table.Limit, "the pivot has more names than the limit of %d columns", table.MaxColumns)
		problem.Field, problem.Setting, problem.Remedy = g.schema[g.names].Name, "pivot", "put the column of names first, as in --pivot tag=value"
		return problem
	}
	var last int64
	spill.Rewrite(run, func(records []byte) {
		for ; len(records) > 0; records = records[longForm.Size(records):] {
			if head := binary.LittleEndian.Uint32(records); !same {
				binary.LittleEndian.PutUint32(records, head&0xFF000000|g.renumber[head&0xFFFFFF])
			}
			last = max(last, spill.Row(records))
		}
	})
	g.rows, g.end = g.rows+int64(f.Rows), f.First+last+1
	return g.long.Add(run, f.First)
}

// Finish joins the values of each key, and orders the wide rows.
func (g *Gatherer) Finish() error {
	g.wide = g.long.Then(g.end)
	err := g.long.Finish(g.site.Context, spill.Options{
		FormOf: func([]byte) spill.Form { return longForm }, KeepLast: g.keepLast,
		Pool: g.site.Pool, Commit: g.commit, Duplicate: g.duplicate,
	})
	if err = cmp.Or(err, g.release(), g.long.Close()); err != nil {
		return err
	}
	if g.isJoin && g.wideRows < g.rows {
		g.site.Note(table.Guess{Setting: "join-rows", Text: fmt.Sprintf("%d rows are joined into %d. Values that gave way to another for the same cell: %d.", g.rows, g.wideRows, g.replaced)})
	}
	w := &Wide{Schema: g.wideSchema(), IDs: len(g.ids), Rows: g.wideRows, spool: g.site.Scratch.NewSpool()}
	g.result = w
	// An empty cell takes no room here, but does when it is written.
	const taskBytes, cellBytes = 1 << 20, 4
	filled := min(float64(g.written+1)/float64(g.wideRows*int64(len(w.Schema))*cellBytes+1), 1)
	return g.wide.Finish(g.site.Context, spill.Options{
		FormOf: func([]byte) spill.Form { return wideForm }, GroupBytes: int64(max(taskBytes*filled, 1024)),
		Run: func(dst, task []byte) ([]byte, error) { return dst, w.add(task) }, Commit: func([]byte) error { return nil },
	})
}

// commit takes a joiner's result.
func (g *Gatherer) commit(frames []byte) error {
	for len(frames) > 0 {
		number, body, rest := spill.CutFrame(frames)
		frames = rest
		switch idsEnd := int(number); {
		case number == spill.DuplicateFrame:
			g.duplicate(spill.Duplicate(body))
		case len(g.held) > 0 && bytes.Equal(g.held[spill.HeadBytes:g.idsEnd], body[spill.HeadBytes:idsEnd]):
			g.held = append(g.held, body[idsEnd:]...)
			binary.LittleEndian.PutUint64(g.held, uint64(min(wideForm.Order(g.held), wideForm.Order(body))))
			binary.LittleEndian.PutUint32(g.held[wideForm.SizeAt:], uint32(len(g.held)))
		default:
			if err := g.release(); err != nil {
				return err
			}
			g.held, g.idsEnd = append(g.held, body...), idsEnd
		}
	}
	g.site.Progress(g.long.Done(g.rows), g.rows)
	return nil
}

// duplicate deals with a value that lost its cell. In a pivot that was all of its row.
func (g *Gatherer) duplicate(dropped, kept, number int64) {
	if !g.isJoin {
		g.site.Duplicate(dropped, kept, number)
	} else if !g.isPlaceholder(number) {
		g.replaced++
	}
}

// release passes on the record that is held.
func (g *Gatherer) release() error {
	record := g.held
	if len(record) == 0 {
		return nil
	}
	g.held, g.wideRows, g.written = record[:0], g.wideRows+1, g.written+int64(len(record))
	return g.wide.Put(wideForm.Order(record), record)
}

func (g *Gatherer) wideSchema() table.Schema {
	var schema table.Schema
	for _, column := range slices.Concat(g.ids, g.joined) {
		schema = append(schema, g.schema[column])
	}
	if g.isJoin {
		return schema
	}
	schema = append(schema, slices.Repeat(g.schema[g.values:g.values+1], len(g.labels))...)
	for i, name := range table.UniqueNames(append(schema[:len(g.ids)].Names(), g.labels...)) {
		schema[i].Name = name
	}
	return schema
}

// Wide returns what Finish made, which the caller must close, or nil.
func (g *Gatherer) Wide() *Wide { return g.result }

// Close frees the sorts.
func (g *Gatherer) Close() {
	for _, sorter := range []*spill.Sorter{g.long, g.wide} {
		if sorter != nil {
			sorter.Close()
		}
	}
	g.long, g.wide = nil, nil
}
