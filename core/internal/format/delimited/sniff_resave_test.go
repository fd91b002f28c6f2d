package delimited_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/recipe"
)

func pickFrom[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// cleanTable returns a header and rows, and whether a column holds numbers or times.
func cleanTable(r *rand.Rand, decimal string) (rows [][]string, typed bool) {
	kinds := []func() string{
		func() string { return pickFrom(r, "Rome", "Oslo", "São Paulo", "New York", "北京", "St John's") },
		func() string {
			return pickFrom(r, "dry", "wet, cold", `a 5" nail`, `"so" they say`, "one; two", "x|y", "two\nlines", "#7", "at 10:30", `C:\tmp`, "", `{"a":1,"b":2}`)
		},
		func() string { return fmt.Sprint(r.IntN(1500) - 100) },
		func() string { return fmt.Sprintf("%d%s%02d", r.IntN(300), decimal, r.IntN(100)) },
		func() string { return fmt.Sprintf("2024-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)) },
		func() string { return fmt.Sprintf("%d/03/2024 10:%02d:00", 1+r.IntN(28), r.IntN(60)) },
	}
	rows = make([][]string, pickFrom(r, 4, 6, 12, 60))
	for column := range 2 + r.IntN(6) {
		kind := r.IntN(len(kinds))
		if column == 0 && kind == 1 {
			kind = 0
		}
		typed = typed || kind >= 2
		rows[0] = append(rows[0], pickFrom(r, "id", "Site name", "Mass, kg", "temp (°C)", "flow_rate", "Note")+string(rune('A'+column)))
		for i := 1; i < len(rows); i++ {
			rows[i] = append(rows[i], kinds[kind]())
		}
	}
	return rows, typed
}

// resaving is one way in which programs and people save a table.
type resaving struct {
	delimiter, padding, quote, lineEnd string
	quoteAll, backslash, trailing      bool
	above                              string
}

func (w resaving) line(row []string) string {
	cells := slices.Clone(row)
	for i, cell := range cells {
		if w.quoteAll || strings.ContainsAny(cell, w.delimiter+w.quote+"\n") {
			inner := strings.ReplaceAll(cell, w.quote, w.quote+w.quote)
			if w.backslash {
				inner = strings.ReplaceAll(cell, w.quote, `\`+w.quote)
			}
			cells[i] = w.quote + inner + w.quote
		}
	}
	if w.trailing {
		cells = append(cells, "")
	}
	return strings.Join(cells, w.delimiter+w.padding) + w.lineEnd
}

func (w resaving) save(rows [][]string) string {
	padded := func(cells ...string) string {
		return w.line(append(cells, make([]string, len(rows[0])-len(cells))...))
	}
	text := map[string]string{
		"blank":   w.lineEnd + w.lineEnd,
		"sep":     "sep=" + w.delimiter + w.lineEnd,
		"title":   "Monthly report" + w.lineEnd + w.lineEnd,
		"padded":  padded("Monthly report, May") + padded(),
		"remarks": "# Exported: 2024-05-01 10:00" + w.lineEnd + "# Source: plant 7" + w.lineEnd,
	}[w.above]
	for _, row := range rows {
		text += w.line(row)
	}
	return text
}

func TestSniffResavedTables(t *testing.T) {
	failures := 0
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 1))
		sometimes := func() bool { return r.IntN(5) == 0 }
		w := resaving{
			delimiter: pickFrom(r, ",", ",", ";", "\t", "|"), quote: `"`, lineEnd: pickFrom(r, "\n", "\r\n", "\r"),
			quoteAll: sometimes(), backslash: sometimes(), trailing: sometimes(),
			above: pickFrom(r, "", "", "", "blank", "sep", "title", "padded", "remarks"),
		}
		if w.delimiter != "\t" && sometimes() {
			w.padding = " "
		}
		if w.quoteAll && sometimes() {
			w.quote = "'"
		}
		rows, typed := cleanTable(r, pickFrom(r, ".", ","))
		header := !typed || w.above != "" || !sometimes()
		if !header {
			rows = rows[1:]
			w.trailing = false // which without names could be a column
		}
		text := w.save(rows)
		got := readSniffed(t, []byte(text), recipe.Input{})
		if !reflect.DeepEqual(got.rows, rows) || *got.settings.Header != header {
			t.Errorf("seed %d: %.300q\ngave %v", seed, text, got.guesses)
			failures++
			if failures == 20 {
				return
			}
		}
	}
}
