package engine

import (
	"cmp"
	"fmt"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
)

// rowSet is a set of rows, by their numbers in the job.
type rowSet struct {
	bits []uint64
	end  int64 // past the last
}

func (s *rowSet) add(row int64) {
	if need := int(row/64) + 1; need > len(s.bits) {
		s.bits = append(s.bits, make([]uint64, need-len(s.bits))...)
	}
	s.bits[row/64] |= 1 << (row % 64)
	s.end = max(s.end, row+1)
}

func (s *rowSet) has(row int64) bool { return row < s.end && s.bits[row/64]>>(row%64)&1 != 0 }

// duplicates is the rows that lost to another with the same tags and time.
type duplicates struct {
	count   int64
	dropped rowSet
	first   []collision // at least those of the earliest dropped rows
}

type collision struct{ dropped, kept, time int64 }

const collisionsKept = 2000

func (d *duplicates) add(dropped, kept, time int64) {
	d.count++
	d.dropped.add(dropped)
	d.first = append(d.first, collision{dropped, kept, time})
	if len(d.first) == 4*collisionsKept {
		d.earliest(collisionsKept)
	}
}

func (d *duplicates) earliest(count int) []collision {
	slices.SortFunc(d.first, func(a, b collision) int { return cmp.Compare(a.dropped, b.dropped) })
	d.first = d.first[:min(len(d.first), count)]
	return d.first
}

// place tells records apart, since several rows may come from one.
type place struct {
	in            *input
	line          int64
	batch, record int
}

// settleDuplicates asks for other tags if they were guessed and better ones
// exist. Otherwise it rejects the dropped rows.
func (a *attempt) settleDuplicates() error {
	d := &a.duplicates
	if a.tagsGuessed {
		if better, err := a.findsBetterTags(d.earliest(collisionsKept)); better || err != nil {
			return cmp.Or(err, errReplan)
		}
	}
	explained := d.earliest(table.MaxProblems)
	wanted := rowSet{bits: slices.Clone(d.dropped.bits), end: d.dropped.end}
	places := map[int64]*Problem{}
	for _, c := range explained {
		wanted.add(c.kept)
		places[c.dropped], places[c.kept] = new(Problem), new(Problem)
	}
	var records []byte
	count, rejected, last := 0, int64(0), place{}
	flush := func(in *input) error {
		err := a.reject(in, records, count)
		records, count = records[:0], 0
		return err
	}
	err := a.revisit(&wanted, block.AsShaped, flush, func(run *pass, b *table.Batch, row int, id int64) {
		line, more := run.watcher.Locate(records, row)
		at := place{run.in, run.at.lines + line, b.First, b.Origin(row)}
		if problem := places[id]; problem != nil {
			problem.File, problem.Line = run.in.name, at.line
		}
		if d.dropped.has(id) && at != last && a.onError() != "stop" {
			records, count, rejected, last = more, count+1, rejected+1, at
		}
	})
	if err != nil {
		return err
	}
	for _, c := range explained {
		problem := a.explainCollision(c, *places[c.dropped], places[c.kept])
		a.report.explain(problem)
		if a.onError() == "stop" {
			return problem
		}
	}
	a.report.RowsWritten, a.report.RowsRejected = a.report.RowsWritten-d.count, a.report.RowsRejected+rejected
	return nil
}

func (a *attempt) explainCollision(c collision, problem Problem, kept *Problem) *Problem {
	other := fmt.Sprintf("line %d", kept.Line)
	if kept.File != problem.File {
		other += " of " + kept.File
	}
	if a.inputs[0].plan.Series == nil {
		return explainCell(problem, other)
	}
	problem.Kind, problem.Field, problem.Value = table.BadData, a.tsfile.Time, string(table.AppendInt(nil, c.time))
	problem.Message = fmt.Sprintf("line %d has the same tags and time as %s, which is kept", problem.Line, other)
	problem.Remedy = "add the column that tells them apart to --tags, or choose which stays with --duplicates"
	return &problem
}

// findsBetterTags adds colliding rows to the sample, and reports whether the
// guess at the tags then grows.
func (a *attempt) findsBetterTags(collisions []collision) (bool, error) {
	var wanted rowSet
	for _, c := range collisions[:min(len(collisions), max(1<<19/len(a.columns), 1))] {
		wanted.add(c.dropped)
		wanted.add(c.kept)
	}
	err := a.revisit(&wanted, block.AsChosen, nil, func(_ *pass, b *table.Batch, row int, _ int64) {
		appendRows(&a.collisions, b, row, row+1)
	})
	if err != nil {
		return false, err
	}
	tags := a.guessTags(table.NewNameIndex(columnNames(a.columns)))
	return slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(a.tsfile.Tags, tag) }), nil
}

// revisit reads the inputs again as far as the last wanted row, and shows each
// such row at a point. It calls flush after each block.
func (a *attempt) revisit(wanted *rowSet, point block.Point, flush func(*input) error, visit func(*pass, *table.Batch, int, int64)) error {
	for _, in := range a.inputs {
		if in.firstRow >= wanted.end {
			break
		}
		var run *pass
		run = a.newPass(in, func(result *block.Result) error {
			if flush != nil {
				if err := flush(in); err != nil {
					return err
				}
			}
			if in.firstRow+run.at.rows+int64(result.Rows) >= wanted.end {
				return errEnough
			}
			return nil
		})
		run.phase = "surveying"
		run.watcher = &block.Worker{Watch: func(at block.Point, b *table.Batch) bool {
			if at == block.AsRead {
				return true // rows have their ids only after the shape stages
			}
			first, some := in.firstRow+run.at.rows+int64(b.First), false
			for row := range b.Rows {
				if !wanted.has(first + int64(row)) {
					continue
				}
				some = true
				if at == point {
					visit(run, b, row, first+int64(row))
				}
			}
			return some && at < point
		}}
		if err := run.run(); err != nil {
			return err
		}
	}
	return nil
}
