package series

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// withTimes returns a sheet with other times.
func (s *sheet) withTimes(time func(row int) int64) *sheet {
	for i, row := range s.rows {
		row[0] = time(i)
	}
	return s
}

// wantDuplicates lists each dropped row with the kept one and their time.
func (s *sheet) wantDuplicates(keepLast bool) (pairs [][3]int64) {
	kept := map[[3]any]int{}
	for i, row := range s.rows {
		if _, known := kept[[3]any(row)]; !known || keepLast {
			kept[[3]any(row)] = i
		}
	}
	for i, row := range s.rows {
		if other := kept[[3]any(row)]; other != i {
			pairs = append(pairs, [3]int64{int64(i), int64(other), row[0].(int64)})
		}
	}
	return pairs
}

func TestBuildDependsOnlyOnTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	one := sheetShape{devices: 1, rows: 3000, fields: 6}
	for _, tc := range []struct {
		name  string
		sheet *sheet
	}{
		{"many devices", randomSheet(1, sheetShape{devices: 3000, rows: 2, fields: 3, nullTags: true})},
		{"devices about as large as a group", randomSheet(2, sheetShape{devices: 60, rows: 70, fields: 6})},
		{"large devices", randomSheet(3, sheetShape{devices: 3, rows: 1500, fields: 10})},
		{"rising times", randomSheet(4, one).withTimes(func(row int) int64 { return int64(row) })},
		{"few times", randomSheet(5, one).withTimes(func(row int) int64 { return int64(row % 3 * row % 7) })},
		{"one time", randomSheet(6, one).withTimes(func(int) int64 { return 7 })},
		{"times of every size", randomSheet(7, one).withTimes(func(int) int64 {
			return []int64{math.MinInt64, math.MaxInt64, int64(rng.Uint64())}[min(rng.IntN(50), 2)] >> rng.IntN(60)
		})},
	} {
		for _, keep := range []string{"first", "last"} {
			t.Run(tc.name+" keeping the "+keep, func(t *testing.T) {
				base := buildJob{settings: recipe.TsFile{Duplicates: keep, Compact: new(keep == "last")}, groupBytes: 4000}
				want := tc.sheet.mustBuild(t, base)
				byRow := slices.SortedFunc(slices.Values(want.duplicates), func(a, b [3]int64) int { return cmp.Compare(a[0], b[0]) })
				if pairs := tc.sheet.wantDuplicates(keep == "last"); !slices.Equal(byRow, pairs) {
					t.Errorf("got %d duplicates, which are not the %d wanted", len(byRow), len(pairs))
				}
				rows := 0
				eachBuiltBatch(t, want.data, func(b *table.Batch) { rows += b.Rows })
				if rows != len(tc.sheet.rows)-len(byRow) {
					t.Errorf("the file has %d rows of %d, less %d duplicates", rows, len(tc.sheet.rows), len(byRow))
				}
				for _, job := range []buildJob{{blockRows: 1, options: BuildOptions{Memory: 100_000}}, {blockRows: 37, pooled: true, options: BuildOptions{Memory: 20_000}}} {
					disk := &scratchDisk{}
					job.settings, job.groupBytes, job.options.Scratch = base.settings, base.groupBytes, disk.create
					got := tc.sheet.mustBuild(t, job)
					if !bytes.Equal(got.data, want.data) || !slices.Equal(got.duplicates, want.duplicates) {
						t.Errorf("blocks of %d rows give another result", job.blockRows)
					}
					if disk.made == 0 || disk.open != 0 {
						t.Errorf("%d scratch files were made, and %d left open", disk.made, disk.open)
					}
				}
			})
		}
	}
}

func eachBuiltBatch(t *testing.T, file []byte, visit func(*table.Batch)) {
	archive := archiveOfBytes(t, file)
	scan, err := archive.Scan(archive.Tables()[0], recipe.Input{}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	eachBatch(t, scan, visit)
}

func TestBuildNeedsNoScratchWithinItsMemory(t *testing.T) {
	disk := &scratchDisk{}
	randomSheet(1, sheetShape{devices: 300, rows: 20, fields: 10}).mustBuild(t, buildJob{options: BuildOptions{Scratch: disk.create}})
	if disk.made != 0 {
		t.Errorf("%d scratch files were made", disk.made)
	}
}

type fullWriter struct{}

func (fullWriter) Write([]byte) (int, error) { return 0, errDiskFull }

func TestBuildReportsEachFailure(t *testing.T) {
	s := randomSheet(1, sheetShape{devices: 3, rows: 400, fields: 3})
	expectFailure := func(name string, job buildJob, disk *scratchDisk) bool {
		job.pooled, job.groupBytes, job.options = true, 3000, BuildOptions{Memory: 12_000, Scratch: disk.create}
		_, err := s.build(t, job)
		if job.out == nil && disk.calls < disk.failAt {
			return false
		}
		if problem, ok := errors.AsType[*table.Problem](err); !ok || problem.Kind != table.IO || !errors.Is(err, errDiskFull) || disk.open != 0 {
			t.Errorf("%s: got %v with %d files open", name, err, disk.open)
		}
		return true
	}
	expectFailure("output", buildJob{out: fullWriter{}}, &scratchDisk{})
	call := 1
	for expectFailure(fmt.Sprint("scratch call ", call), buildJob{}, &scratchDisk{failAt: call}) {
		call += 1 + call/8
	}
	if call < 20 {
		t.Errorf("only %d calls went to scratch", call)
	}
}

func TestBuildStopsWhenCancelled(t *testing.T) {
	s := randomSheet(1, sheetShape{devices: 2, rows: 2, fields: 1})
	layout, _, _ := NewLayout(s.src, recipe.TsFile{})
	grouper, builder := layout.NewGrouper(), layout.NewBuilder(BuildOptions{})
	grouper.Add(s.batch(0, len(s.rows)))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := cmp.Or(builder.Add(grouper.AppendRun(nil), 0), builder.Finish(ctx, io.Discard, nil, nil))
	if problem, ok := errors.AsType[*table.Problem](err); !ok || problem.Kind != table.Cancelled {
		t.Errorf("got %v", err)
	}
}

// sensorSheet has devices that report in turn, with slowly changing decimals.
func sensorSheet(devices, rows int) *sheet {
	rng := rand.New(rand.NewPCG(1, 1))
	s := &sheet{src: Source{Time: 3, Tags: []int{0, 1, 2}, Schema: table.Schema{{Name: "region"}, {Name: "factory"}, {Name: "unit"},
		{Name: "time", Type: table.Int64}, {Name: "heat", Type: table.Float32}, {Name: "emission", Type: table.Float64},
		{Name: "rpm", Type: table.Int32}, {Name: "running", Type: table.Bool}}}}
	heat, emission := make([]int, devices), make([]int, devices)
	for row := range rows {
		d := row % devices
		heat[d], emission[d] = heat[d]+rng.IntN(3)-1, emission[d]+rng.IntN(201)-100
		s.rows = append(s.rows, []any{"hebei", fmt.Sprint(1000 + d%7), fmt.Sprint(d), int64(row / devices * 1000),
			float64(float32(700+heat[d]) / 10), float64(100_000+emission[d]) / 100, 1400 + rng.Int64N(50), min(rng.Int64N(50), 1)})
	}
	return s
}

func TestCompactShrinksDecimals(t *testing.T) {
	s := sensorSheet(2, 20_000)
	for name, groupBytes := range map[string]int64{"whole devices": 0, "devices that are cut": 100_000} {
		plain := s.mustBuild(t, buildJob{groupBytes: groupBytes})
		compact := s.mustBuild(t, buildJob{groupBytes: groupBytes, settings: recipe.TsFile{Compact: new(true)}})
		if len(compact.data) > len(plain.data)*3/4 {
			t.Errorf("%s: compact is %d bytes, and the default %d", name, len(compact.data), len(plain.data))
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	const rows, blockRows = 400_000, 20_000
	for _, devices := range []int{40, 20_000} {
		s := sensorSheet(devices, rows)
		if devices > 40 {
			rand.New(rand.NewPCG(2, 2)).Shuffle(rows, func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
		}
		var batches []*table.Batch
		for first := 0; first < rows; first += 1000 {
			batches = append(batches, s.batch(first, first+1000))
			batches[len(batches)-1].First = first % blockRows
		}
		layout, _, _ := NewLayout(s.src, recipe.TsFile{})
		b.Run(fmt.Sprint(devices, " devices"), func(b *testing.B) {
			grouper, run := layout.NewGrouper(), []byte(nil)
			for b.Loop() {
				builder := layout.NewBuilder(BuildOptions{})
				for i, batch := range batches {
					grouper.Add(batch)
					if batch.First+batch.Rows == blockRows {
						run = grouper.AppendRun(run[:0])
						_ = builder.Add(run, int64(i*1000-batch.First))
					}
				}
				if err := builder.Finish(b.Context(), io.Discard, nil, nil); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
