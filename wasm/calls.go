//go:build js && wasm

package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"rowmill/core"
	"rowmill/core/config"
	"rowmill/core/expr"
	"rowmill/core/recipe"
	"rowmill/core/storage"
	"rowmill/core/table"
)

// lenient lets a file name with a lone surrogate cross the bridge.
var lenient = jsontext.AllowInvalidUTF8(true)

// request is the JSON of a call. The host numbers its sources: Inputs, then Configs.
type request struct {
	Inputs  []described    `json:"inputs"`
	Configs []described    `json:"configs"`
	Recipe  jsontext.Value `json:"recipe"`
	Flags   [][2]string    `json:"flags"`

	Zone        string         `json:"zone"`
	Stem        string         `json:"stem"`
	Shared      *core.Shared   `json:"shared"`
	Resources   core.Resources `json:"resources"`
	Streamed    bool           `json:"streamed"` // results go to sinks rather than storage
	KeepRejects bool           `json:"keepRejects"`

	Rows      int  `json:"rows"`      // of a preview
	OneHeader bool `json:"oneHeader"` // for a batch

	Chart core.ChartRequest `json:"chart"`
}

type described struct {
	Name string `json:"name"`
	Size int64  `json:"size"` // -1 for a stream
}

func call(ctx context.Context, method, text string, h host) (any, error) {
	var r request
	if err := json.Unmarshal([]byte(text), &r, lenient); err != nil {
		return nil, err
	}
	switch method {
	case "catalog":
		return map[string]any{"settings": recipe.Settings(), "functions": expr.Functions()}, nil
	case "recognise":
		return r.recognise(h), nil
	}
	job, err := r.job(h)
	if err != nil {
		return nil, err
	}
	switch method {
	case "configure":
		flags, complete := job.Recipe.Flags()
		return map[string]any{"recipe": job.Recipe, "notes": job.Notes, "flags": flags, "complete": complete}, nil
	case "chart":
		return core.Chart(ctx, job, r.Chart)
	case "describe":
		return core.Describe(ctx, job)
	case "convert":
		return core.Convert(ctx, job)
	case "inspect":
		return core.Inspect(ctx, job)
	case "preview":
		return core.Preview(ctx, job, r.Rows)
	case "share":
		return core.Share(ctx, job, r.OneHeader)
	}
	return nil, table.Errorf(table.Bug, "the engine has no method %q", method)
}

// resource is the kind of a file that a configuration names.
const resource config.Kind = "lookup table"

// recognise returns the kind of configuration that each input is, or "" for data.
func (r *request) recognise(h host) []config.Kind {
	kinds := make([]config.Kind, len(r.Inputs))
	var configs []config.File
	for i, input := range r.Inputs {
		head, whole, err := storage.Random{At: source{h, i}, Size: input.Size}.Read(nil, 0, 256<<10)
		if err != nil {
			continue // its own job will say why it cannot be read
		}
		if kinds[i] = config.Recognise(input.Name, head, whole); kinds[i] != "" {
			configs = append(configs, config.File{Name: input.Name, Text: head})
		}
	}
	paths := config.ResourcePaths(configs)
	for i, input := range r.Inputs {
		if config.IsResource(input.Name, paths) {
			kinds[i] = resource
		}
	}
	return kinds
}

func (r *request) job(h host) (job core.Job, err error) {
	settings := core.Settings{Recipe: r.Recipe, Flags: r.Flags}
	for i, file := range r.Configs {
		// One byte past the limit is enough to be refused.
		text, _, err := storage.Random{At: source{h, len(r.Inputs) + i}, Size: file.Size}.Read(nil, 0, table.MaxConfigBytes+1)
		if err != nil {
			return job, err
		}
		settings.Configs = append(settings.Configs, config.File{Name: file.Name, Text: text})
	}
	job = core.Job{
		Zone: r.Zone, Stem: r.Stem, Shared: r.Shared, KeepRejects: r.KeepRejects,
		Resources: r.Resources, Scratch: hostFS{h, "scratch"},
		OnProgress: func(p core.Progress) { h.Call("progress", p.Phase, p.Done, p.Total) },
	}
	job.Resources.Remote = &remote{host: h}
	if r.Streamed {
		job.Open = h.openSink
	} else {
		job.Folder = hostFS{h, "results"}
	}
	for i, input := range r.Inputs {
		if input.Size < 0 {
			job.Inputs = append(job.Inputs, core.Input{Name: input.Name, Stream: source{h, i}})
		} else {
			job.Inputs = append(job.Inputs, core.Input{Name: input.Name, At: source{h, i}, Size: input.Size})
		}
	}
	job.Recipe, job.Notes, err = core.Configure(settings)
	return job, err
}
