// Package features reads JSON for a GeoMesa converter. A record is one feature
// that the converter's feature path finds in a document, so that a bad feature
// is rejected without its neighbours.
//
// A Batch's Whole is each feature's text. Its first column is the document
// around the feature, and the others are what the converter's root paths find
// there. Package jsonrows finds the documents and checks their syntax.
package features

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/jsonrows"
	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Formats has the one input.
var Formats = []*format.Format{{
	Name: "json-features", Label: "JSON for a GeoMesa converter", Extensions: []string{".geojson"}, MediaType: "application/geo+json",
	Read: &format.Reading{Whole: true, OpenText: open, NewReader: newReader},
}}

// The values of Input.RecordsKey that name no array.
const (
	topValues = "." // as for any JSON
	// bareFeatures says that the values are features that have left their documents, as rejected ones have.
	bareFeatures = "$"
)

// largeDocument is the size from which a document is read an element at a time, if that is possible.
const largeDocument = 8 << 20

// unit says what a record of jsonrows is.
type unit uint8

const (
	aDocument unit = iota
	anElement      // of the array that the feature path's keys lead to
	aFeature
)

type layout struct {
	Unit unit
	JSON jsontext.Value
}

func jsonReading() *format.Reading { return jsonrows.Formats[0].Read }

// featurePath returns nil if each document is a feature.
func featurePath(r *recipe.Recipe) (*jsonpath.Path, error) {
	if r.Converter == nil || r.Converter.JSON == nil {
		return nil, &table.Problem{
			Kind: table.BadSetting, Setting: "from", Message: "this input format needs a GeoMesa converter of type json", Remedy: "use --from json",
		}
	}
	if r.Converter.JSON.FeaturePath == "" {
		return nil, nil
	}
	return compile(r.Converter.JSON.FeaturePath)
}

func compile(source string) (*jsonpath.Path, error) {
	path, err := jsonpath.Compile(source)
	if err != nil {
		return nil, table.AsProblem(err, table.BadSetting)
	}
	return path, nil
}

func open(head []byte, whole bool, o format.Options) (*format.Table, error) {
	path, err := featurePath(o.Recipe)
	if err != nil {
		return nil, err
	}
	settings, text := o.Input, bytes.TrimLeft(head, " \t\r\n")
	var unit unit
	if unit, o.Input.RecordsKey, err = chooseUnit(text, whole, path, o); err != nil {
		return nil, err
	}
	t, err := jsonReading().OpenText(head, whole, o)
	if err != nil {
		return nil, err
	}
	inArray := t.Start > len(head)-len(text) // jsonrows takes a lone array apart
	if path != nil && unit == aDocument && o.Input.RecordsKey == topValues && inArray {
		if len(path.Keys()) > 0 || !path.TakesElementsAlike() {
			return nil, &table.Problem{
				Kind: table.BadSetting, Message: "the JSON is an array, whose elements the feature-path does not take", Remedy: "start the feature-path with $[*]",
			}
		}
		unit = anElement
	}
	encoded, err := json.Marshal(layout{unit, t.Layout})
	rejects := settings
	rejects.RecordsKey = bareFeatures
	return &format.Table{
		Settings: settings, Layout: encoded, Columns: table.TextSchema(o.Recipe.Converter.JSONColumns()),
		HeaderStart: t.Start, Start: t.Start, RejectsExtension: ".jsonl", RejectsSettings: &rejects,
	}, err
}

// chooseUnit returns what the records are to be, and the records key that gives them.
func chooseUnit(text []byte, whole bool, path *jsonpath.Path, o format.Options) (unit, string, error) {
	stated := o.Input.RecordsKey
	switch {
	case stated == bareFeatures:
		return aFeature, topValues, nil
	case stated != "":
		return aDocument, stated, nil
	case path == nil || len(path.Keys()) == 0 || !path.TakesElementsAlike() || usesDocument(o.Recipe.Converter) || !bytes.HasPrefix(text, []byte("{")):
		return aDocument, topValues, nil
	}
	large := min(largeDocument, o.MaxRecord/2)
	length, closed := jsonpath.End(text)
	switch {
	case length >= large && !bytes.HasPrefix(path.AtKeys(text), []byte("{")):
		return anElement, strings.Join(path.Keys(), "."), nil
	case length < large && !closed && !whole:
		return 0, "", format.ErrShort
	}
	return aDocument, topValues, nil
}

func usesDocument(c *recipe.Converter) bool {
	return len(c.RootPaths()) > 0 || slices.ContainsFunc(slices.Concat(c.Fields, c.Outputs), func(d recipe.Derived) bool {
		return strings.Contains(d.Expression, "$1")
	})
}
