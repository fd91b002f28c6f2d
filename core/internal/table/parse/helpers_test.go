package parse_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

var (
	utc    = parse.Conventions{Zone: time.UTC}
	berlin = parse.Conventions{Zone: mustZone("Europe/Berlin")}
	device = parse.Conventions{Zone: berlin.Zone, ZoneSource: parse.DeviceZone}
)

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func mustZone(name string) *time.Location {
	zone, err := parse.LoadZone(name)
	if err != nil {
		panic(err)
	}
	return zone
}

// column lays cells side by side with digits after them, so that a kernel which
// looks past a cell's end is caught. Without that room the kernels take little.
func column(cells []string, room bool) (*table.Column, *table.Batch) {
	c := &table.Column{Field: table.Field{Name: "c"}}
	for _, cell := range cells {
		c.AppendText([]byte(cell))
	}
	if room {
		c.Data = append(c.Data, "12.45678901234567890"...)
	}
	return c, &table.Batch{Rows: len(cells), Explain: true}
}

func observe(c parse.Conventions, cells ...string) (e parse.Evidence) {
	src, b := column(cells, true)
	e.Observe(src, b, c)
	return e
}

type fataler interface {
	Helper()
	Fatal(...any)
}

func newParser(t fataler, spec parse.Spec, c parse.Conventions) *parse.Parser {
	t.Helper()
	p, err := parse.New(spec, c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// printed returns each value's text: "∅" for a null and "!" for a misfit.
func printed(p *parse.Parser, src *table.Column, b *table.Batch) []string {
	dst, misfits := p.Parse(src, b)
	texts := make([]string, b.Rows)
	for row := range texts {
		texts[row] = string(dst.AppendCell(nil, row))
		if dst.IsNull(row) {
			texts[row] = "∅"
		}
	}
	for _, row := range misfits {
		texts[row] = "!"
	}
	return texts
}

// convert parses cells that are separated by '|', and joins them likewise.
func convert(t testing.TB, spec parse.Spec, c parse.Conventions, cells string) string {
	t.Helper()
	src, b := column(strings.Split(cells, "|"), true)
	return strings.Join(printed(newParser(t, spec, c), src, b), "|")
}

func check(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
