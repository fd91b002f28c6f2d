package engine

import (
	"context"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Describe sums up the Job's first input, a TsFile, whatever the Recipe selects from it.
func Describe(ctx context.Context, spec Job) (description any, err error) {
	spec.Recipe = recipe.Recipe{}
	err = run(ctx, spec, func(j *job) (err error) {
		in := j.inputs[0]
		if in.table.Describe == nil {
			return inFile(table.Errorf(table.BadData, "this is not a TsFile"), in.name)
		}
		description, err = in.table.Describe()
		return err
	})
	return description, err
}

// FindDevices lists the first devices whose tags have some words, of the table that the Job reads.
func FindDevices(ctx context.Context, spec Job, words string) (found any, err error) {
	err = run(ctx, spec, func(j *job) (err error) {
		in := j.inputs[0]
		if in.table.Search == nil {
			return inFile(table.Errorf(table.BadData, "this has no list of devices"), in.name)
		}
		found, err = in.table.Search(words)
		return err
	})
	return found, err
}

// Groups returns the indexes of the Job's Inputs that are read together, such as the files of a database's folder.
func Groups(spec Job) (all [][]int) {
	groups := (&job{Job: spec}).groupInputs()
	for i := range spec.Inputs {
		if group, grouped := groups[i]; grouped && group.members[0] == i {
			all = append(all, group.members)
		}
	}
	return all
}
