// Package core is Rowmill's engine. Convert turns tables from one format into
// another as a Recipe says, and Inspect returns the Recipe it would use.
//
// Every error is a *Problem.
package core

import (
	"context"

	"rowmill/core/internal/engine"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Configure makes one Recipe of the Settings, with notes on what the
// configurations hold that has no effect.
func Configure(s Settings) (r recipe.Recipe, notes []Guess, err error) { return engine.Configure(s) }

// Convert runs a Job. Rejected rows are no error: the Report counts them.
func Convert(ctx context.Context, job Job) (*Report, error) { return engine.Convert(ctx, job) }

// Inspect returns the resolved Recipe of each of the Job's inputs.
func Inspect(ctx context.Context, job Job) (Inspection, error) { return engine.Inspect(ctx, job) }

// Preview converts the first rows of the Job's first input, in a time that does
// not depend on its size. It fails only if the input cannot be opened.
func Preview(ctx context.Context, job Job, rows int) (*Previewed, error) {
	return engine.Preview(ctx, job, rows)
}

// Share reads the Job's Inputs as a batch. Jobs that convert them one by one
// with the result infer the same types and tags, and with oneHeader write the
// same columns. An input that cannot be read is left to fail in its own job.
func Share(ctx context.Context, batch Job, oneHeader bool) (*Shared, error) {
	return engine.Share(ctx, batch, oneHeader)
}

// Like returns a Recipe with the table, the tags and the types of an earlier
// TsFile, under all that r states.
func Like(ctx context.Context, earlier Input, r recipe.Recipe) (recipe.Recipe, error) {
	return engine.Like(ctx, earlier, r)
}

// SplitName returns the stem and the extension of a file's name, as results are named after it.
func SplitName(name string) (stem, extension string) { return table.SplitName(name) }
