package host

import (
	"context"

	"rowmill/core"
	"rowmill/core/internal/engine"
	"rowmill/core/internal/table"
)

// Views is the part of a Request that says what to show of a job.
type Views struct {
	engine.PreviewRequest
	Search string              `json:"search"` // for devices
	Chart  engine.ChartRequest `json:"chart"`
}

// view runs a method that shows a job without converting it.
func view(ctx context.Context, method string, job core.Job, v Views) (any, error) {
	switch method {
	case "chart":
		return engine.Chart(ctx, job, v.Chart)
	case "describe":
		return engine.Describe(ctx, job)
	case "devices":
		return engine.FindDevices(ctx, job, v.Search)
	case "groups":
		return engine.Groups(job), nil
	case "lines":
		return engine.ReadLines(ctx, job)
	case "preview":
		return engine.PreviewBy(ctx, job, v.PreviewRequest)
	}
	return nil, table.Errorf(table.Bug, "the engine has no method %q", method)
}
