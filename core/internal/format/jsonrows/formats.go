package jsonrows

import (
	"cmp"
	"encoding/json/v2"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

var linesExtensions = []string{".jsonl", ".ndjson"}

// Formats are JSON, which reads JSON Lines too, and JSON Lines.
var Formats = []*format.Format{
	{
		Name: "json", Label: "JSON", Extensions: []string{".json"}, MediaType: "application/json",
		Read:  &format.Reading{Kinds: true, Keyed: true, Whole: true, Recognise: recognise, OpenText: open, NewReader: newReaderFor},
		Write: writing(false),
	},
	{Name: "jsonl", Label: "JSON Lines", Extensions: linesExtensions, MediaType: "application/jsonl", Write: writing(true)},
}

func recognise(head []byte, whole bool) (bool, error) {
	if Detect(head, whole) {
		return true, nil
	}
	if problem := Preface(head, whole); problem != nil {
		return false, problem
	}
	return false, nil
}

func newReaderFor(setup format.Setup) (table.Reader, error) {
	var shape Shape
	if err := json.Unmarshal(setup.Layout, &shape); err != nil {
		return nil, err
	}
	r := NewReader(shape, setup.Columns.Names(), !setup.Closed)
	r.withText, r.places, r.later = setup.Whole, table.UniqueNames(setup.Recipe.Input.Names), LaterOf(setup.Recipe.Shape, 0)
	if explode := setup.Recipe.Shape.Explode; len(explode) > 0 && isTop(explode[0]) {
		r.whole = []byte(explode[0])
	}
	return r, nil
}

func readAs(t format.Target) recipe.Input {
	return recipe.Input{Format: "json", RecordsKey: wholeObject, Encoding: cmp.Or(t.Recipe.Output.Encoding, "UTF-8")}
}

func writing(lines bool) *format.Writing {
	return format.Text(format.Writing{Typed: true, Kinds: true, ReadAs: readAs}, false, func(target format.Target) (table.Writer, error) {
		schema := slices.Clone(target.Schema)
		for i, name := range table.UniqueNames(schema.Names()) {
			schema[i].Name = name
		}
		writer := NewWriter(schema, lines)
		writer.nest(schema.Names(), target.Paths)
		return writer, nil
	})
}
