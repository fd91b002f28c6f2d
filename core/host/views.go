package host

import (
	"context"

	"rowmill/core"
	"rowmill/core/internal/engine"
	"rowmill/core/internal/table"
)

// Views is the part of a Request that says what to show of a job.
type Views struct {
	Rows  int                 `json:"rows"` // of a preview
	Chart engine.ChartRequest `json:"chart"`
}

// view runs a method that shows a job without converting it.
func view(ctx context.Context, method string, job core.Job, v Views) (any, error) {
	switch method {
	case "chart":
		return engine.Chart(ctx, job, v.Chart)
	case "describe":
		return engine.Describe(ctx, job)
	case "preview":
		return core.Preview(ctx, job, v.Rows)
	}
	return nil, table.Errorf(table.Bug, "the engine has no method %q", method)
}
