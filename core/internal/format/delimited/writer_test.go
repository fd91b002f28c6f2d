package delimited

import (
	"testing"

	"rowmill/core/internal/table"
)

func TestSpreadsheetCellsAreInert(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "+cmd|x": "'+cmd|x", "-2+3": "'-2+3", "  =1": "'  =1", "＝1": "'＝1",
		"\t=1": "\"'\t=1\"", "\r=1": "\"'\r=1\"", `="a"`: `"'=""a"""`, "-e5": "'-e5", "-1e": "'-1e", "--1": "'--1",
		"a;=1": `"a;=1"`, "a=1": "a=1",
		"-3.5": "-3.5", "+4": "+4", "-1e-5": "-1e-5", "-12%": "-12%", "-": "-", "-3,5": `"-3,5"`, "": `""`,
	} {
		w, err := NewWriter(Style{Delimiter: ",", Header: []string{text}, Spreadsheet: true})
		if err != nil {
			t.Fatal(err)
		}
		batch := table.Batch{Rows: 1, Columns: make([]table.Column, 1)}
		batch.Columns[0].AppendText([]byte(text))
		if got, _ := w.AppendRows(w.AppendHead(nil), nil, &batch); string(got) != want+"\r\n"+want+"\r\n" {
			t.Errorf("%q as header and cell = %q, want %q twice", text, got, want)
		}
	}
}

func TestNumbersAreQuotedForADelimiterTheyHold(t *testing.T) {
	w, err := NewWriter(Style{Delimiter: "."})
	if err != nil {
		t.Fatal(err)
	}
	batch := table.Batch{Rows: 1, Columns: []table.Column{
		{Field: table.Field{Type: table.Float64}, Floats: []float64{1.5}}, {Field: table.Field{Type: table.Int64}, Ints: []int64{7}},
	}}
	if got, _ := w.AppendRows(nil, nil, &batch); string(got) != "\"1.5\".7\n" {
		t.Errorf("got %q", got)
	}
}
