package jsonrows

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"testing"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

var seriesSeeds = []string{
	`[{"a":1,"b":{"c":[2]}},3,"x\n",null,[4,5],{}]`,
	`{"type":"MultiPolygon","coordinates":[[[[0,0],[1,0]]]]}`,
	`{"h":{"time":["2024-03-19","2024-03-20"],"v":[1,2]},"d":[{"n":"a","v":[1,2]}]}`,
	`{"r":[{"metric":{"a":"b"},"siteCode":[{"value":"1"}],"values":[[1710806400,"1"],[1710806401,"2"]]}]}`,
	`{"a":{"20240319":1,"20240320":2},"b":{"20240319":{"x":1}}}`,
	`{"columns":["time","b"],"index":[5],"data":[["2024-03-19",1]]}`,
	`[["t","v"],["2024-03-19",1]]`,
	`[[{"t":"2024-03-19","v":1}],[]]`,
	`{"features":[{"type":"Feature","geometry":{"type":"Point"},"value":[1710806400,"1"]}]}`,
}

// FuzzElements holds Elements to encoding/json: it takes only sound arrays, and makes a row of each element.
func FuzzElements(f *testing.F) {
	for _, seed := range seriesSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, ok := AppendWKT(nil, text); ok && !isSound(text) {
			t.Errorf("%q is taken for a geometry", text)
		}
		if len(text) == 0 || text[0] != '[' && text[0] != '{' {
			return
		}
		for _, key := range []string{"k", "k.*"} {
			rows, problem := NewElements(key, nil, nil).Read(text, 0)
			var elements []jsontext.Value
			if problem == nil && (!isSound(text) || json.Unmarshal(text, &elements) == nil && len(elements) != rows) {
				t.Errorf("%q under %s gives %d rows", text, key, rows)
			}
		}
	})
}

// FuzzOpen checks that looking for series ends in a table, or in a Problem of the input.
func FuzzOpen(f *testing.F) {
	for _, seed := range seriesSeeds {
		f.Add([]byte(seed), "", true)
	}
	f.Add([]byte(seriesSeeds[2]), "h", false)
	f.Fuzz(func(t *testing.T, head []byte, key string, whole bool) {
		_, err := open(head, whole, format.Options{Input: recipe.Input{RecordsKey: key}, Recipe: new(recipe.Recipe)})
		if errors.Is(err, ErrShort) && !whole || err == nil {
			return
		}
		if table.AsProblem(err, table.Bug).Kind == table.Bug {
			t.Errorf("%q: %v", head, err)
		}
	})
}
