package expr

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// nullCell stands for a null in the input, and is how one is shown.
const nullCell = "<null>"

var testCaches = map[string]recipe.Cache{"ports": {"NLRTM": {"name": "'Rotterdam'", "depth": "24"}, "NOOSL": {"depth": "11.5"}}}

func testEnv(names ...string) Env {
	return Env{Schema: table.TextSchema(names), InputPath: "in.csv", Now: time.UnixMilli(1e12)}
}

// textBatch makes a Batch as a reader of comma-separated records would.
func textBatch(records ...[]string) *table.Batch {
	b := &table.Batch{Rows: len(records), Explain: true}
	for _, record := range records {
		b.Columns = append(b.Columns, make([]table.Column, max(len(record)-len(b.Columns), 0))...)
	}
	for row, record := range records {
		for i := range b.Columns {
			if i < len(record) && record[i] != nullCell {
				b.Columns[i].AppendText([]byte(record[i]))
			} else {
				b.Columns[i].AppendNull()
			}
		}
		b.Whole.AppendText([]byte(strings.Join(record, ",")))
		b.Widths, b.Lines = append(b.Widths, int32(len(record))), append(b.Lines, int64(row+1))
	}
	return b
}

// named reads "name=expression".
func named(definitions ...string) (derived []recipe.Derived) {
	for _, definition := range definitions {
		name, expression, _ := strings.Cut(definition, "=")
		derived = append(derived, recipe.Derived{Name: name, Expression: expression})
	}
	return derived
}

// show runs a Program. A row is its cells joined by "|", or "!" and why it was
// rejected, or "-" if it was filtered out.
func show(p *Program, b *table.Batch) []string {
	columns := p.Run(b)
	rows := make([]string, b.Rows)
	for row := range rows {
		var cells []string
		for i := range columns {
			cells = append(cells, string(columns[i].AppendCell(nil, row)))
			if columns[i].IsNull(row) {
				cells[i] = nullCell
			}
		}
		rows[row] = strings.Join(cells, "|")
		if b.IsDropped(row) {
			rows[row] = "-"
		}
	}
	for _, fault := range b.Faults {
		rows[fault.Row] = "!" + fault.Problem.Message
	}
	return rows
}

func compileOne(expression string) (*Program, error) {
	return CompileConverter(&recipe.Converter{Outputs: named("out=" + expression), Caches: testCaches}, testEnv())
}

// evaluate shows an expression's value for a record, or "?" and its mistake.
func evaluate(expression string, record ...string) string {
	p, err := compileOne(expression)
	if err != nil {
		return "?" + table.AsProblem(err, table.Bug).Message
	}
	return show(p, textBatch(record))[0]
}

func mustConvert(t testing.TB, c recipe.Converter) *Program {
	t.Helper()
	p, err := CompileConverter(&c, testEnv())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expectRows(t *testing.T, got []string, want ...string) {
	t.Helper()
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// example is an expression, the text of $1, and what evaluate should give.
type example struct{ expression, input, want string }

func expectExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := evaluate(e.expression, e.input); got != e.want {
			t.Errorf("%s of %q\ngot  %s\nwant %s", e.expression, e.input, got, e.want)
		}
	}
}
