package engine

import (
	"errors"
	"fmt"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// mostSections is the limit on how often a text's header may change.
const mostSections = 1000

// section is the part of a text that an input reads. A text whose header changes
// is an input for each header, and these merge as files do.
type section struct {
	end  int64  // the offset at which it ends, or zero at the end of the text
	mark []byte // the text's byte-order mark
}

// newHeader ends a pass at the first line of a header that names other columns, or of its preamble.
type newHeader struct {
	position
	above int // lines of the preamble
	in    *input
}

func (h *newHeader) Error() string { return "another header starts" }

// inSections does a job's work, and again if a text proves to have more headers than one.
func (j *job) inSections(work func(*job) error) error {
	for _, in := range slices.Clone(j.inputs) {
		if in.table.End > 0 {
			if err := j.split(in); err != nil {
				return err
			}
		}
	}
	for {
		err := work(j)
		late, ok := errors.AsType[*newHeader](err)
		if !ok {
			return err
		}
		if !j.canStartAgain() {
			return &Problem{
				Kind: table.BadData, File: late.in.name, Line: late.lines + int64(late.above) + 1, Setting: "all-rows",
				Message: "another header names other columns, and the rows above it have already gone through",
				Remedy:  "convert from a file to a file, which joins the columns, or read that line as a row with --all-rows",
			}
		}
		// The inputs after it may have more headers too, and one more start is enough.
		later := slices.Clone(j.inputs[slices.Index(j.inputs, late.in)+1:])
		next, err := j.startSection(late)
		if err != nil {
			return err
		}
		for _, in := range slices.Insert(later, 0, next) {
			if err := j.split(in); err != nil {
				return err
			}
		}
	}
}

func (j *job) canStartAgain() bool {
	return !j.wentOut && !slices.ContainsFunc(j.inputs, func(in *input) bool { return in.stream != nil && !in.stream.Remember() })
}

// split reads a text to its end, and starts a section at each header that it finds.
func (j *job) split(in *input) error {
	for in.reading.Grid && !in.reading.Binary {
		in.plan = &block.Plan{
			Goal: block.SurveyInput, Recipe: recipe.Recipe{Input: in.settings, Output: recipe.Output{Format: j.output.Name}},
			Name: in.name, MaxRecord: j.Resources.RecordBytes, Columns: in.table.Columns, Layout: in.table.Layout,
		}
		survey := j.newPass(in, func(*block.Result) error { return nil })
		survey.phase = "surveying"
		err := survey.run()
		found, ok := errors.AsType[*newHeader](err)
		if !ok {
			return err
		}
		if in, err = j.startSection(found); err != nil {
			return err
		}
	}
	return nil
}

// startSection ends an input at a header, and adds one for the rest.
func (j *job) startSection(h *newHeader) (*input, error) {
	in := h.in
	at := slices.Index(j.inputs, in) + 1
	if at >= mostSections && j.inputs[at-mostSections].source == in.source {
		return nil, &Problem{
			Kind: table.Limit, File: in.name, Line: h.lines + 1, Setting: "all-rows",
			Message: fmt.Sprintf("the header changes more often than the limit of %d times", mostSections),
			Remedy:  "split the file, or read the headers as rows with --all-rows",
		}
	}
	next := *in
	next.closers, next.guesses, next.plan = nil, nil, nil
	settings := &next.settings
	settings.SkipLines, settings.Header, settings.Names = &h.above, new(true), nil
	settings.Width, settings.HeaderRows, settings.RowNames = 0, 0, nil
	raw, final, err := next.readText(nil, h.offset, headBytes)
	if err == nil {
		err = j.openFrom(&next, h.position, raw, final)
	}
	if err != nil {
		return nil, block.Place(table.AsProblem(err, table.BadData), in.name, h.lines)
	}
	header := int(h.lines) + h.above
	text := fmt.Sprintf("The header changes on line %d, and the result has the columns of all headers.", header+1)
	if above := next.table.Preamble; len(above) > 0 {
		text += fmt.Sprintf(" Left out above it: %q.", above[:min(len(above), 20)])
	}
	next.guesses = append(next.guesses, table.Guess{Setting: "all-rows", Text: text})
	next.table.Preamble = append(next.table.Preamble, in.table.Preamble[:min(len(in.table.Preamble), 200)]...)
	settings.SkipLines = &header
	in.end = h.offset
	j.inputs = slices.Insert(j.inputs, at, &next)
	return &next, nil
}
