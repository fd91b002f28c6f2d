package core

import (
	"bufio"

	"rowmill/core/block"
	"rowmill/core/series"
)

// tsfileOutput gathers the blocks' rows, and at the end orders and writes them.
type tsfileOutput struct {
	*attempt
	stem    string
	builder *series.Builder
	pool    *encoders
	rows    int64
	bytes   int
}

func newTsFileOutput(a *attempt, stem string) (*tsfileOutput, error) {
	plan := a.inputs[0].plan
	layout, _, err := series.NewLayout(plan.TsFile.Source, plan.Recipe.TsFile)
	if err != nil {
		return nil, err
	}
	o := &tsfileOutput{attempt: a, stem: stem, pool: &encoders{crew: a.crew, plan: plan}}
	o.builder = layout.NewBuilder(series.BuildOptions{
		Memory: a.Resources.SortBytes, Pool: o.pool,
		Scratch: func() (series.File, error) { return a.scratch.Create() },
	})
	return o, nil
}

func (o *tsfileOutput) add(converted *block.Result, firstRow int64) error {
	o.rows, o.bytes = o.rows+int64(converted.Written), o.bytes+len(converted.Output)
	return o.builder.Add(converted.Output, firstRow)
}

func (o *tsfileOutput) finish() error {
	file, err := o.results.create(o.stem, Extension("tsfile"), false)
	if err != nil {
		return err
	}
	if o.bytes > 4*o.Resources.BlockBytes {
		o.pool.work = heavy
	}
	buffered := bufio.NewWriterSize(file, min(o.bytes, 256<<10))
	var repeated duplicates
	err = o.builder.Finish(o.ctx, buffered, repeated.add, func(done int64) {
		if o.OnProgress != nil {
			o.OnProgress(Progress{Phase: "finishing", Done: done, Total: o.rows})
		}
	})
	if err == nil {
		err = buffered.Flush()
	}
	warnings := o.builder.Warnings()
	if o.close(); err == nil && repeated.count > 0 {
		err = o.settleDuplicates(&repeated)
	}
	if err != nil {
		return err
	}
	o.guesses = append(o.guesses, warnings...)
	file.Rows = o.rows - repeated.count
	return file.finish()
}

func (o *tsfileOutput) close() {
	if o.builder != nil {
		o.builder.Close()
		o.builder = nil
	}
}
