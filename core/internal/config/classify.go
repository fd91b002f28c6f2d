package config

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Head is the start of a file, which Whole says is all of it.
type Head struct {
	Name  string
	Text  []byte
	Whole bool
}

// Classify tells configurations from data among files that came together, of
// which one may name another. It keeps no text of what is plainly data.
func Classify(files int, read func(file int) Head) []Kind {
	sources := make([]source, files)
	for i := range sources {
		head := read(i)
		s := newSource(head.Name, head.Text)
		s.kind = recognise(s, head.Whole)
		if s.kind == "" && head.Whole && mayBeSettings(s.text) {
			s.kind = Either
		}
		if _, extension := table.SplitName(s.name); s.kind == "" && extension != ".conf" && (!head.Whole || len(s.text) > smallJSON) {
			s = newSource(head.Name, nil)
		}
		sources[i] = s
	}
	b := link(sources)
	paths := resourcePaths(sources, b)
	kinds := make([]Kind, len(sources))
	for i, s := range sources {
		kinds[i] = s.kind
		if isResource(s.name, paths) {
			kinds[i] = Resource
		}
	}
	return kinds
}

// mayBeSettings reports whether a text is one JSON object that would be a Recipe
// or Monad's settings, perhaps once the slips in its keys are mended.
func mayBeSettings(text string) bool {
	var members map[string]jsontext.Value
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || len(text) > smallJSON || json.Unmarshal([]byte(text), &members) != nil {
		return false
	}
	mended, keys := map[string]jsontext.Value{}, append(recipeKeys(), "headers")
	for key, value := range members {
		mended[table.Nearest(key, keys)] = value
	}
	if headers, ok := mended["headers"]; ok {
		delete(mended, "headers")
		mended["select"] = headers
	}
	delete(mended, "version")
	encoded, _ := json.Marshal(mended) // it has just been decoded
	_, err := recipe.Parse(encoded)
	return err == nil && len(mended) > 0
}
