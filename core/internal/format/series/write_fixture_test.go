package series

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sheet is a table for tests. A cell is nil, an int64, a float64 or a string.
type sheet struct {
	src  Source
	rows [][]any
}

func (s *sheet) batch(first, end int) *table.Batch {
	b := &table.Batch{Rows: end - first, Columns: make([]table.Column, len(s.src.Schema)), Explain: true}
	for i, field := range s.src.Schema {
		c := &b.Columns[i]
		c.Field = field
		for _, row := range s.rows[first:end] {
			integer, _ := row[i].(int64)
			float, _ := row[i].(float64)
			text, _ := row[i].(string)
			c.Null, c.Ints, c.Floats = append(c.Null, row[i] == nil), append(c.Ints, integer), append(c.Floats, float)
			c.Spans = append(c.Spans, table.Span{Start: uint32(len(c.Data)), End: uint32(len(c.Data) + len(text))})
			c.Data = append(c.Data, text...)
		}
		if !slices.Contains(c.Null, true) {
			c.Null = nil
		}
	}
	return b
}

// buildJob is how a sheet is converted.
type buildJob struct {
	settings   recipe.TsFile
	options    BuildOptions
	blockRows  int
	groupBytes int64
	pooled     bool
	out        io.Writer
}

type builtFile struct {
	data       []byte
	duplicates [][3]int64
	rejected   []string
	warnings   []table.Guess
}

func (s *sheet) build(t testing.TB, job buildJob) (built builtFile, err error) {
	t.Helper()
	layout, _, err := NewLayout(s.src, job.settings)
	if err != nil {
		t.Fatal(err)
	}
	if job.pooled {
		pool := &goroutinePool{layout: layout}
		job.options.Pool = pool
		defer func() {
			if pool.waiting != 0 {
				t.Errorf("%d tasks were never waited for", pool.waiting)
			}
		}()
	}
	builder, grouper := layout.NewBuilder(job.options), layout.NewGrouper()
	defer func() { err = cmp.Or(err, builder.Close()) }()
	builder.groupBytes = cmp.Or(job.groupBytes, builder.groupBytes)
	for block, size := 0, cmp.Or(job.blockRows, 5000); block < len(s.rows); block += size {
		end := min(block+size, len(s.rows))
		for first := block; first < end; first += 700 {
			b := s.batch(first, min(first+700, end))
			b.First = first - block
			grouper.Add(b)
			for _, fault := range b.Faults {
				built.rejected = append(built.rejected, fmt.Sprint(first+fault.Row, ": ", fault.Problem))
			}
		}
		if err := builder.Add(grouper.AppendRun([]byte("kept"))[4:], int64(block)); err != nil {
			return built, err
		}
	}
	var file bytes.Buffer
	var done int64
	err = builder.Finish(t.Context(), cmp.Or[io.Writer](job.out, &file), func(dropped, kept, time int64) {
		built.duplicates = append(built.duplicates, [3]int64{dropped, kept, time})
	}, func(rows int64) { done = rows })
	if want := len(s.rows) - len(built.rejected); err == nil && done != int64(want) {
		t.Errorf("progress ended at %d rows of %d", done, want)
	}
	built.data, built.warnings = file.Bytes(), builder.Warnings()
	return built, err
}

func (s *sheet) mustBuild(t testing.TB, job buildJob) builtFile {
	t.Helper()
	built, err := s.build(t, job)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

type goroutinePool struct {
	layout  *Layout
	waiting int
}

func (*goroutinePool) Depth() int { return 3 }

func (p *goroutinePool) Start(task []byte) func([]byte) ([]byte, error) {
	var result []byte
	done := make(chan error)
	go func() {
		var err error
		result, err = p.layout.NewEncoder().Run(nil, task)
		done <- err
	}()
	p.waiting++
	return func(dst []byte) ([]byte, error) {
		p.waiting--
		err := <-done
		return append(dst, result...), err
	}
}

var errDiskFull = errors.New("disk full")

// scratchDisk makes files in memory. Its call number failAt fails.
type scratchDisk struct{ calls, failAt, made, open int }

type scratchDiskFile struct {
	disk *scratchDisk
	data []byte
}

func (d *scratchDisk) call() error {
	d.calls++
	if d.calls == d.failAt {
		return errDiskFull
	}
	return nil
}

func (d *scratchDisk) create() (File, error) {
	if err := d.call(); err != nil {
		return nil, err
	}
	d.made, d.open = d.made+1, d.open+1
	return &scratchDiskFile{disk: d}, nil
}

func (f *scratchDiskFile) ReadAt(p []byte, at int64) (int, error) {
	if err := f.disk.call(); err != nil {
		return 0, err
	}
	return bytes.NewReader(f.data).ReadAt(p, at)
}

func (f *scratchDiskFile) WriteAt(p []byte, at int64) (int, error) {
	if err := f.disk.call(); err != nil {
		return 0, err
	}
	f.data = append(f.data, make([]byte, max(int(at)+len(p)-len(f.data), 0))...)
	return copy(f.data[at:], p), nil
}

func (f *scratchDiskFile) Close() error {
	f.disk.open--
	return nil
}

// sheetShape sizes a random sheet, whose columns are time, site, unit and fields.
type sheetShape struct {
	devices, rows, fields int
	nullTags              bool
}

var fieldTypes = []table.Type{table.Bool, table.Int32, table.Int64, table.Float32, table.Float64, table.Text, table.Instant, table.Date, table.Bytes, table.Text}

const mannerRows = 140

// randomSheet has shuffled rows and some duplicates. The manner of each field's
// values changes every so often, so that pages and chunks differ.
func randomSheet(seed uint64, shape sheetShape) *sheet {
	rng := rand.New(rand.NewPCG(seed, 1))
	s := &sheet{src: Source{Schema: table.TextSchema([]string{"time", "site", "unit"}), Tags: []int{1, 2}, Text: make([]bool, 3), Name: "plant.csv"}}
	s.src.Schema[0].Type = table.Int64
	for i := range shape.fields {
		s.src.Schema = append(s.src.Schema, table.Field{Name: fmt.Sprint([]string{"f", "温度", "é"}[i%3], i), Type: fieldTypes[i%10]})
		s.src.Text = append(s.src.Text, i%10 == 5)
	}
	sites := []any{"north", "河北", "a.b", "Quite a long `name`", "7", "é😀", nil}
	if !shape.nullTags {
		sites = sites[:len(sites)-1]
	}
	manners := make([]int, shape.fields)
	for device := range shape.devices {
		site, unit := sites[device%len(sites)], any(fmt.Sprint("u", device))
		if shape.nullTags && device < len(sites) && device%2 == 0 {
			unit = nil
		}
		now := int64(-50)
		for i := range shape.rows {
			now += rng.Int64N(20)
			if i%mannerRows == 0 {
				for field := range manners {
					manners[field] = rng.IntN(7)
				}
			}
			row := []any{now, site, unit}
			for field, manner := range manners {
				row = append(row, randomCell(rng, fieldTypes[field%10], manner))
			}
			if shape.fields > 0 && row[3] == nil && !shape.nullTags {
				row[3] = int64(1) // tree queries leave out rows with no value
			}
			s.rows = append(s.rows, row)
		}
	}
	rng.Shuffle(len(s.rows), func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
	return s
}

func randomCell(rng *rand.Rand, t table.Type, manner int) any {
	const allNull, someNull, steady, wild, extreme, whole = 0, 1, 2, 3, 4, 5
	if manner == allNull || manner == someNull && rng.IntN(2) == 0 {
		return nil
	}
	n := rng.Int64N(2000) - 300
	switch {
	case manner == steady && rng.IntN(40) > 0:
		n = 1025
	case manner == wild:
		n = int64(rng.Uint64()) >> rng.IntN(2)
	case manner == extreme:
		n = []int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, 0, -1}[rng.IntN(6)]
	}
	float := float64(n) / 1000
	switch manner {
	case extreme:
		float = []float64{math.Float64frombits(0x7FF8 << 48), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.MaxFloat64, 5e-324, 1e-45}[rng.IntN(7)]
	case whole:
		float = float64(n)
	}
	switch t {
	case table.Bool:
		return n & 1
	case table.Int32:
		return int64(int32(n))
	case table.Float32:
		return float64(float32(float))
	case table.Float64:
		return float
	case table.Date:
		return int64(uint64(n)%3_287_182) - 354_285
	case table.Text, table.Bytes:
		return strings.Repeat(fmt.Sprint("值\"", n), int(n&3))
	}
	return n
}

// dumpedRow is a row as the oracles print it, with each value in one spelling.
type dumpedRow map[string]string

// dumped returns the rows that a file of a random sheet holds.
func (s *sheet) dumped(settings recipe.TsFile) []dumpedRow {
	unique := map[[3]any]dumpedRow{}
	for _, cells := range s.rows {
		id := [3]any(cells)
		if unique[id] != nil && settings.Duplicates != "last" {
			continue
		}
		row := dumpedRow{}
		for i, cell := range cells {
			if field := s.src.Schema[i]; cell != nil {
				row[field.Name] = spell(cell, field.Type)
			}
		}
		if strings.HasPrefix(settings.Model, "tree") {
			tree := dumpedRow{"device": "root.plant." + treeSpelling(row["site"]) + "." + row["unit"], "time": row["time"]}
			for _, field := range s.src.Schema[3:] {
				if value, ok := row[field.Name]; ok {
					tree[treeSpelling(field.Name)] = value
				}
			}
			row = tree
		}
		unique[id] = row
	}
	return slices.Collect(maps.Values(unique))
}

func treeSpelling(level string) string {
	if strings.ContainsAny(level, ". é") || level == "7" {
		return "`" + strings.ReplaceAll(level, "`", "``") + "`"
	}
	return level
}

func spell(cell any, t table.Type) string {
	switch t {
	case table.Bool:
		return strconv.FormatBool(cell.(int64) == 1)
	case table.Date:
		return time.Unix(cell.(int64)*86400, 0).UTC().Format(time.DateOnly)
	case table.Bytes:
		return "0x" + hex.EncodeToString([]byte(cell.(string)))
	}
	return fmt.Sprint(cell)
}
