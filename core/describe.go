package core

import (
	"context"

	"rowmill/core/recipe"
	"rowmill/core/series"
	"rowmill/core/table"
)

// Describe sums up the Job's first input, a TsFile, whatever the Recipe selects from it.
func Describe(ctx context.Context, spec Job) (description series.Description, err error) {
	spec.Recipe = recipe.Recipe{}
	err = run(ctx, spec, func(j *job) (err error) {
		in := j.inputs[0]
		if in.archive == nil {
			return inFile(table.Errorf(table.BadData, "this is not a TsFile"), in.name)
		}
		description, err = in.archive.Describe()
		return err
	})
	return description, err
}
