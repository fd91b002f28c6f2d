package features

import (
	"bytes"
	"encoding/json/v2"

	"rowmill/core/internal/format"
	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
)

// reader makes a row of each feature in the records of a jsonrows reader.
type reader struct {
	table.Reader
	unit   unit
	path   *jsonpath.Path // nil if each record is a feature
	source string         // of path
	roots  []*jsonpath.Path

	block    *table.Block
	records  table.Batch
	spans    []table.Span   // of the features
	columns  []table.Column // the document, then one for each of roots
	noWidths []int32
}

func newReader(setup format.Setup) (table.Reader, error) {
	var l layout
	if err := json.Unmarshal(setup.Layout, &l); err != nil {
		return nil, err
	}
	path, err := featurePath(setup.Recipe)
	if err != nil {
		return nil, err
	}
	converter := setup.Recipe.Converter
	r := &reader{unit: l.Unit, path: path, source: converter.JSON.FeaturePath, columns: make([]table.Column, len(setup.Columns))}
	for _, source := range converter.RootPaths() {
		root, err := compile(source)
		if err != nil {
			return nil, err
		}
		r.roots = append(r.roots, root)
	}
	r.Reader, err = jsonReading().NewReader(format.Setup{Recipe: setup.Recipe, Layout: l.JSON, Closed: true})
	return r, err
}

func (r *reader) Reset(block *table.Block) {
	r.block = block
	r.Reader.Reset(block)
}

func (r *reader) Next(b *table.Batch) (bool, error) {
	r.spans = r.spans[:0]
	r.columns[0] = table.Column{Spans: r.columns[0].Spans[:0]}
	for i := range r.roots {
		r.columns[1+i].Reset(table.Field{})
	}
	for len(r.spans) == 0 {
		r.records.Reset(b.Explain)
		if more, err := r.Reader.Next(&r.records); !more || err != nil {
			return false, err
		}
		for _, record := range r.records.Records {
			r.add(record)
		}
	}
	b.Rows, b.Records = len(r.spans), r.spans
	b.Whole = table.Column{Data: r.block.Data, Spans: r.spans}
	r.columns[0].Data = r.block.Data
	b.Columns = append(b.Columns, r.columns...)
	if r.unit != aDocument && r.path != nil { // the documents are not known, so what needs them fails
		r.noWidths = append(r.noWidths[:0], make([]int32, b.Rows)...)
		b.Widths = r.noWidths
	}
	return true, nil
}

// add makes rows of a record's features, or rejects it.
func (r *reader) add(record table.Span) {
	data := r.block.Data
	text := bytes.TrimRight(data[record.Start:record.End], " \t\r\n,")
	before := len(r.spans)
	if reason := r.addFeatures(text); reason != "" {
		r.spans = r.spans[:before]
		r.block.Reject(int(record.Start), int(record.End), int(record.Start), func() *table.Problem {
			return &table.Problem{
				Kind: table.BadData, Value: table.Excerpt(text),
				Message: "the document " + reason + " " + r.source, Remedy: "correct the document or the converter's feature-path",
			}
		})
		return
	}
	features := len(r.spans) - before
	for range features {
		r.columns[0].Spans = append(r.columns[0].Spans, r.spanOf(text))
	}
	for i, root := range r.roots {
		appendFound(&r.columns[1+i], root, text, features)
	}
}

// spanOf locates a slice of the Block's Data.
func (r *reader) spanOf(part []byte) table.Span {
	start := cap(r.block.Data) - cap(part)
	return table.Span{Start: uint32(start), End: uint32(start + len(part))}
}

// addFeatures returns why a record has none, as words before the feature path.
func (r *reader) addFeatures(record []byte) (reason string) {
	if r.path == nil || r.unit == aFeature {
		r.addFeature(record)
		return ""
	}
	selectIn := r.path.Select
	if r.unit == anElement {
		selectIn = r.path.SelectInElement
	}
	found, err := selectIn(record)
	if err != nil {
		return err.Error()
	}
	if r.unit == aDocument && r.path.IsDefinite() {
		if len(found) == 0 || found[0][0] != '[' {
			return "has no array at"
		}
		for c := jsonpath.Open(found[0]); c.Next(); {
			r.addFeature(c.Value)
		}
		return ""
	}
	if r.unit == aDocument && len(found) == 0 && r.path.AtKeys(record) == nil {
		return "has nothing at"
	}
	for _, feature := range found {
		if !jsonpath.IsAbsent(feature) {
			r.addFeature(feature)
		}
	}
	return ""
}

func (r *reader) addFeature(text []byte) { r.spans = append(r.spans, r.spanOf(text)) }

// appendFound adds what a root path finds in a document to so many rows, which share its text.
func appendFound(column *table.Column, root *jsonpath.Path, document []byte, rows int) {
	start := len(column.Data)
	switch found, _ := root.Select(document); {
	case !root.IsDefinite():
		column.Data = jsonpath.AppendArray(column.Data, found)
	case len(found) > 0:
		column.Data = append(column.Data, found[0]...)
	default:
		column.Data = append(column.Data, "null"...)
	}
	for range rows {
		column.AppendSpan(start, len(column.Data))
	}
}
