// Package host is the engine's one door for a JavaScript host: calls whose
// requests and answers are JSON, and helpers that convert blocks in other
// memories. It follows the npm library, and is no stable API.
package host

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"github.com/hack-pad/hackpadfs"

	"rowmill/core"
	"rowmill/core/internal/block"
	"rowmill/core/internal/engine"
	"rowmill/core/internal/expr"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

type (
	// Remote is a pool of Helpers.
	Remote = engine.Remote
	// Order is a block for a Helper.
	Order = engine.Order
	// Helper carries out Orders, one at a time.
	Helper = engine.Helper
)

// Lenient lets a file name with a lone surrogate cross as JSON.
var Lenient = jsontext.AllowInvalidUTF8(true)

// Source is an input or a configuration, which is read in one of the two ways.
type Source interface {
	io.Reader
	io.ReaderAt
}

// Host is what a call may use.
type Host struct {
	// Source opens a Request's Inputs, then its Configs and then its Like, by number.
	Source           func(index int) Source
	Results, Scratch hackpadfs.FS
	Open             func(core.File) (io.WriteCloser, error)
	Remote           Remote
	OnProgress       func(core.Progress)
}

// Request is the JSON of a call.
type Request struct {
	Inputs  []Described    `json:"inputs"`
	Configs []Described    `json:"configs"`
	Like    *Described     `json:"like"`
	Recipe  jsontext.Value `json:"recipe"`
	Flags   [][2]string    `json:"flags"`

	Zone        string         `json:"zone"`
	Stem        string         `json:"stem"`
	Shared      *core.Shared   `json:"shared"`
	Resources   core.Resources `json:"resources"`
	Streamed    bool           `json:"streamed"` // results go to Open rather than Results
	KeepRejects bool           `json:"keepRejects"`

	OneHeader *bool `json:"oneHeader"` // for share, in place of the Recipe's
	Batch     bool  `json:"batch"`
	Separate  bool  `json:"separate"`
	Views
}

// Described is a Source's name and size, which is -1 for a stream.
type Described struct {
	Name     string         `json:"name"`
	Size     int64          `json:"size"`
	Resolved *recipe.Recipe `json:"resolved"`
}

// Catalog lists what the engine offers.
type Catalog struct {
	Formats   []*core.Format   `json:"formats"`
	Settings  []recipe.Setting `json:"settings"`
	Functions []expr.Function  `json:"functions"`
}

// Configured is the Recipe that a Request's settings make.
type Configured struct {
	Recipe recipe.Recipe `json:"recipe"`
	Notes  []core.Guess  `json:"notes"`
	// Flags are the command's arguments for it, and Complete says that they hold all of it.
	Flags    []string `json:"flags"`
	Complete bool     `json:"complete"`
}

type answer struct {
	Result  any           `json:"result,omitzero"`
	Problem *core.Problem `json:"problem,omitzero"`
	Message string        `json:"message,omitzero"` // the Problem as one sentence
}

// Call runs a method on a Request's JSON, and returns the JSON of its result or its Problem.
func (h Host) Call(ctx context.Context, method string, request []byte) (text []byte) {
	var a answer
	defer func() {
		if cause := recover(); cause != nil {
			a = answer{Problem: block.Crashed(cause)}
		}
		var err error
		if text, err = json.Marshal(a, Lenient); err != nil {
			text, _ = json.Marshal(answer{Problem: block.Crashed(err)})
		}
	}()
	if result, err := h.call(ctx, method, request); err != nil {
		a.Problem = table.AsProblem(err, table.BadSetting)
		a.Message = a.Problem.Error()
	} else {
		a.Result = result
	}
	return nil
}

func (h Host) call(ctx context.Context, method string, request []byte) (any, error) {
	var r Request
	if err := json.Unmarshal(request, &r, Lenient); err != nil {
		return nil, err
	}
	switch method {
	case "catalog":
		return Catalog{core.Formats(), recipe.Settings(), expr.Functions()}, nil
	case "recognise":
		return h.recognise(r.Inputs), nil
	}
	job, err := h.job(ctx, &r)
	if err != nil {
		return nil, err
	}
	switch method {
	case "configure":
		flags, complete := job.Recipe.Flags()
		return Configured{job.Recipe, job.Notes, flags, complete}, nil
	case "convert":
		return core.Convert(ctx, job)
	case "inspect":
		return core.Inspect(ctx, job)
	case "share":
		return core.Share(ctx, job, recipe.Or(r.OneHeader, job.Recipe.SharesHeader()))
	}
	return view(ctx, method, job, r.Views)
}

func (h Host) job(ctx context.Context, r *Request) (job core.Job, err error) {
	settings := core.Settings{Recipe: r.Recipe, Flags: r.Flags}
	for i, file := range r.Configs {
		// One byte past the limit is enough to be refused.
		text, _, err := storage.Random{At: h.Source(len(r.Inputs) + i), Size: file.Size}.Read(nil, 0, table.MaxConfigBytes+1)
		if err != nil {
			return job, err
		}
		settings.Configs = append(settings.Configs, core.Config{Name: file.Name, Text: text})
	}
	job = core.Job{
		Zone: r.Zone, Stem: r.Stem, Shared: r.Shared, Batch: r.Batch, Separate: r.Separate, KeepRejects: r.KeepRejects,
		Resources: r.Resources, Scratch: h.Scratch, OnProgress: h.OnProgress,
	}
	job.Resources.Remote = h.Remote
	if r.Streamed {
		job.Open = h.Open
	} else {
		job.Folder = h.Results
	}
	for i, input := range r.Inputs {
		job.Inputs = append(job.Inputs, h.input(i, input))
	}
	job.Recipe, job.Notes, err = core.Configure(settings)
	if err == nil && r.Like != nil {
		job.Recipe, err = core.Like(ctx, h.input(len(r.Inputs)+len(r.Configs), *r.Like), job.Recipe)
	}
	return job, err
}

func (h Host) input(index int, described Described) core.Input {
	in := core.Input{Name: described.Name, Resolved: described.Resolved}
	if described.Size < 0 {
		in.Stream = h.Source(index)
	} else {
		in.At, in.Size = h.Source(index), described.Size
	}
	return in
}
