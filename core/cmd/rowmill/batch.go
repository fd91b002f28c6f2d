package main

import (
	"context"
	"io"

	"rowmill/core"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// outcome is what --report says of one conversion.
type outcome struct {
	Inputs       []string `json:"inputs"`
	*core.Report `json:",inline"`
	Error        *core.Problem `json:"error,omitzero"`
}

// runAll runs conversions in turn. One's failure does not stop the others.
func (a *app) runAll(all []*conversion, blame func(error) error) (outcomes []outcome) {
	var failed, written, rejected int64
	for _, c := range all {
		report, err := c.run()
		done := outcome{Inputs: c.paths}
		if err != nil {
			done.Error = table.AsProblem(err, table.IO)
			if len(all) > 1 && done.Error.File == "" && done.Error.Kind != table.IO {
				done.Error.File = c.title()
			}
			a.fail(blame(err))
			if !c.job.KeepRejects && c.job.Recipe.OnError == "" && done.Error.Kind == table.BadData && done.Error.Line > 0 {
				a.say("To set bad rows aside and go on, add --rejects FILE.")
			}
			failed++
		} else {
			done.Report = report
			a.account(c, report, len(all) > 1)
			written, rejected = written+report.RowsWritten, rejected+report.RowsRejected
		}
		outcomes = append(outcomes, done)
	}
	if len(all) > 1 {
		a.total(int64(len(all)), failed, written, rejected)
	}
	if rejected > 0 && a.status == exitDone {
		a.status = exitRejected
	}
	return outcomes
}

// share gives conversions of one input each the same schema.
func (a *app) share(all []*conversion, oneHeader bool) error {
	batch := all[0].job
	batch.Scratch, batch.OnProgress = a.temps.scratch(), a.track(plural(int64(len(all)), "input"))
	for _, c := range all {
		opened, err := openInputs(c.paths)
		if err != nil {
			continue // its own job says why
		}
		for _, in := range opened {
			in.letGo()
			if err := a.spool(in); err != nil {
				return err
			}
		}
		if opened[0].file != nil { // a stream cannot be opened again
			c.inputs = opened
		}
		batch.Inputs = append(batch.Inputs, opened[0].Input)
	}
	shared, err := core.Share(context.Background(), batch, oneHeader)
	a.clearProgress()
	for _, c := range all {
		c.job.Shared = shared
	}
	return err
}

// spool copies a stream to scratch, since a batch reads each input twice.
func (a *app) spool(in *input) error {
	if in.Stream == nil {
		return nil
	}
	file, err := storage.Create(a.spools.scratch(), 0o600)
	if err == nil {
		in.Size, err = io.Copy(file, in.Stream)
	}
	in.At, in.Stream = file, nil
	return cannot("read "+in.Name, err)
}
