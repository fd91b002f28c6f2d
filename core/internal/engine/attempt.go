package engine

import (
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// attempt is one try at converting by the planner's plans.
type attempt struct {
	*planner
	results *results
	report  *Report
	rejects map[*input]*result
	tallies table.Tallies
	pass    *pass // the one under way

	sink       format.Sink
	pool       sinkPool
	files      []*result // that the sink has made
	duplicates duplicates
}

func (a *attempt) run() (err error) {
	if err := a.beginPivot(); err != nil {
		return err
	}
	if a.sink, err = a.writing.NewSink(a.inputs[0].plan.Target(), a.site()); err != nil {
		return err
	}
	err = a.convertInputs()
	if err == nil {
		err = a.sink.Finish()
	}
	a.sink.Close()
	if err == nil && a.duplicates.count > 0 {
		err = a.settleDuplicates()
	}
	for in, file := range a.rejects {
		file.Resolved = new(a.forRejects(in))
	}
	return a.settlePivot(err)
}

// site is what the attempt lends its sink.
func (a *attempt) site() format.Site {
	a.pool = sinkPool{crew: a.crew, plan: a.inputs[0].plan}
	return format.Site{
		Context: a.ctx, Create: a.createFile, Pool: &a.pool, Scratch: a.scratch, Memory: a.Resources.SortBytes,
		Note: func(note table.Guess) { a.guesses = append(a.guesses, note) }, Duplicate: a.duplicates.add,
		Statement: func(text string) { a.files[len(a.files)-1].Statement = text },
		Progress: func(done, total int64) {
			if a.OnProgress != nil {
				a.OnProgress(Progress{Phase: "finishing", Done: done, Total: total})
			}
		},
	}
}

// createFile starts the sink's next file. Files are numbered only if there is more than one.
func (a *attempt) createFile() (format.Result, error) {
	file := &result{stem: a.resultStem(a.inputs[0]), extension: a.output.Extensions[0]}
	if err := a.results.start(file); err != nil {
		return nil, err
	}
	a.files = append(a.files, file)
	if len(a.files) > 1 {
		a.files[0].number, file.number = 1, len(a.files)
	}
	return file, nil
}

func (a *attempt) convertInputs() error {
	rows := int64(0)
	for _, in := range a.inputs {
		in.firstRow = rows
		a.pass = a.newPass(in, a.commit)
		a.pass.phase, a.pass.explain = "converting", func() bool { return len(a.report.Problems) < table.MaxProblems }
		if err := a.pass.run(); err != nil {
			return err
		}
		rows += a.pass.at.rows
		a.report.Skipped.Add(in.table.Skipped)
	}
	return nil
}

func (a *attempt) commit(converted *block.Result) error {
	in := a.pass.in
	switch {
	case converted.Rejected > 0 && a.onError() == "stop":
		return converted.Problems[0]
	case converted.Surprised:
		return errSurprised
	case converted.Failure != nil:
		return nil // the pass ends with it
	}
	a.report.add(converted)
	for _, tally := range converted.Tallies {
		a.tallies.Add(tally.Guess, tally.Times)
	}
	if err := a.reject(in, converted.Rejects, converted.Rejected); err != nil {
		return err
	}
	a.pool.bytes += len(converted.Output)
	if a.pool.bytes > 4*a.Resources.BlockBytes {
		a.pool.work = heavy
	}
	return a.sink.Add(format.Fragment{Bytes: converted.Output, Ends: converted.Ends, Rows: converted.Written, First: in.firstRow + a.pass.at.rows})
}

// reject writes records to an input's file of rejected rows.
func (a *attempt) reject(in *input, records []byte, count int) (err error) {
	if count == 0 || !a.KeepRejects {
		return nil
	}
	file := a.rejects[in]
	if file == nil {
		file = a.rejectsFile(in)
		if err = a.results.start(file); err != nil {
			return err
		}
		a.rejects[in], records = file, slices.Concat(in.rejectsHead, records)
	}
	file.Rows += int64(count)
	_, err = file.Write(records)
	return err
}

// rejectsFile describes the result that would take an input's rejected rows.
func (p *planner) rejectsFile(in *input) *result {
	stem, _ := table.SplitName(in.name)
	return &result{File: File{Rejects: true, Input: in.index}, stem: p.withTable(stem, in), extension: in.rejectsExtension()}
}

// rejectsExtension is a text's own. A binary table's rejected records are in the default output format.
func (in *input) rejectsExtension() string {
	if in.reading.Binary && in.table.RejectsExtension == "" {
		plain, _ := format.Output("")
		return plain.Extensions[0]
	}
	if _, extension := table.SplitName(in.name); len(extension) > 1 {
		return "." + safeName(extension)
	}
	return in.table.RejectsExtension
}
