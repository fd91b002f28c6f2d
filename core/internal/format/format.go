// Package format is the contract between the engine and a file format, and the
// list of formats. A format is one package below this one and one line in
// package all. Other code asks for a format's traits, never for its name.
//
// Reading and writing each have a serial half, which the coordinator runs, and
// a pure half, which any core runs, also in another memory:
//
//	Open ─> Table ─> byte ranges of text, or a Scan's tasks ─> Reader or Decoder ─> Batches
//	Batches ─> Encoder ─> Fragments ─> Sink, in order ─> files
//
// All that the pure half knows is its Setup or Target, which are plain data.
package format

import (
	"slices"
	"strings"

	"rowmill/core/internal/format/names"
	"rowmill/core/recipe"
)

// Format describes a value of --from, of --to, or of both. Its JSON is what the
// Worker and the page know of it.
type Format struct {
	Name string `json:"name"`
	// Label is its name for people.
	Label string `json:"label"`
	// Extensions are in lower case, with the dot. Results get the first.
	Extensions []string `json:"extensions"`
	MediaType  string   `json:"mediaType"`
	// Default marks the format of text that no other recognises, and that of a job that names none.
	Default bool     `json:"default,omitzero"`
	Read    *Reading `json:"read,omitzero"`
	Write   *Writing `json:"write,omitzero"`
}

var registered []*Format

// Register adds formats to the list. It is for the start of a program.
func Register(formats ...*Format) {
	for _, f := range formats {
		registered = append(registered, f)
		if f.Read != nil {
			names.Inputs = append(names.Inputs, f.Name)
		}
		if f.Write != nil {
			names.Outputs = append(names.Outputs, f.Name)
		}
	}
}

// All returns the formats in the order of their registration.
func All() []*Format { return registered }

// Input returns the format that reads under a name, or for "" the default.
func Input(name string) (*Format, error) {
	if f := find(func(f *Format) bool { return f.Read != nil && f.answersTo(name) }); f != nil {
		return f, nil
	}
	return nil, recipe.Unknown("input format", name, names.Inputs)
}

// Output returns the format that writes under a name, or for "" the default.
func Output(name string) (*Format, error) {
	if f := find(func(f *Format) bool { return f.Write != nil && f.answersTo(name) }); f != nil {
		return f, nil
	}
	return nil, recipe.Unknown("output format", name, names.Outputs)
}

// OutputByExtension returns the first format that writes files of an extension, or nil.
func OutputByExtension(extension string) *Format {
	return find(func(f *Format) bool {
		return f.Write != nil && slices.Contains(f.Extensions, strings.ToLower(extension))
	})
}

// SeriesOutput returns the first format that writes series.
func SeriesOutput() *Format {
	return find(func(f *Format) bool { return f.Write != nil && f.Write.Series })
}

func (f *Format) answersTo(name string) bool { return f.Name == name || name == "" && f.Default }

func find(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(registered, matches); i >= 0 {
		return registered[i]
	}
	return nil
}

// AppendRecord prints a record in the default output format.
func AppendRecord(dst []byte, cells []string) []byte {
	plain, _ := Output("")
	return plain.Write.AppendRecord(dst, cells)
}
