package engine

import (
	"context"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Like returns a Recipe with the table, the tags and the types of an earlier
// result, under all that r states.
func Like(ctx context.Context, earlier Input, r recipe.Recipe) (like recipe.Recipe, err error) {
	err = run(ctx, Job{Inputs: []Input{earlier}}, func(j *job) error {
		var names []string
		for _, in := range j.inputs {
			names = append(names, in.table.Name)
		}
		at := 0
		if len(names) > 1 {
			if at, err = table.NewNameIndex(names).Need("table", r.TsFile.Table); err != nil {
				problem := table.Errorf(table.Question, "the earlier file has several tables")
				problem.Setting, problem.Remedy = "table", "choose one with --table"
				for _, name := range names {
					problem.Choices = append(problem.Choices, table.Choice{Value: name, Label: "the table " + name})
				}
				return problem
			}
		}
		if j.inputs[at].table.Like == nil {
			return &Problem{Kind: table.BadSetting, Setting: "like", File: earlier.Name, Message: "this is not a TsFile"}
		}
		like = recipe.Merge(j.inputs[at].table.Like(), r)
		return nil
	})
	return like, err
}
