package engine

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"rowmill/core/internal/table"
)

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// reading is a row of the clean table.
type reading struct {
	at           time.Time
	site, note   string
	count, cents int
	ok           bool
}

func drawReadings(t *rapid.T) []reading {
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, rapid.IntRange(0, 364).Draw(t, "day"))
	rows := make([]reading, rapid.IntRange(3, 12).Draw(t, "rows"))
	for i := range rows {
		at = at.Add(time.Duration(rapid.IntRange(1, 5000).Draw(t, "minutes")) * time.Minute)
		rows[i] = reading{
			at: at, site: oneOf(t, "site", "Zürich", "Genève", "Bern"), ok: rapid.Bool().Draw(t, "ok"),
			note:  oneOf(t, "note", "fine", "left, then right", `a 5" pipe`, "wet; cold", "two\nlines", "in|out", ""),
			count: rapid.IntRange(0, 2_000_000).Draw(t, "count"), cents: rapid.IntRange(-500_000, 500_000).Draw(t, "cents"),
		}
	}
	return rows
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// saving is how a program wrote the table.
type saving struct {
	delimiter, lineEnd, title, encoding string
	decimal, thousands, dates, boolean  string
	quoteAll, trailing, blanks, gzip    bool
}

var (
	cleanSaving = saving{delimiter: ",", lineEnd: "\n", encoding: "UTF-8", decimal: ".", dates: "2006-01-02 15:04:05", boolean: "true false"}
	encodings   = map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM, "windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
)

func drawSaving(t *rapid.T) saving {
	marks := oneOf(t, "marks", ".", ",", ".,", ",.", ", ", ".'", ",\u00A0")
	return saving{
		delimiter: oneOf(t, "delimiter", ",", ";", "\t", "|"), lineEnd: oneOf(t, "line end", "\n", "\r\n", "\r"),
		title:    oneOf(t, "title", "", "Pump readings", "# exported by the logger"),
		encoding: oneOf(t, "encoding", "UTF-8", "UTF-8 with a mark", "windows-1252", "UTF-16LE", "UTF-16BE"),
		decimal:  marks[:1], thousands: marks[1:], boolean: oneOf(t, "boolean", "true false", "TRUE FALSE", "True False"),
		dates: oneOf(t, "dates", "2006-01-02T15:04:05Z", "2006/1/2 15:04", "02.01.2006 15:04:05", "02/01/2006 15:04",
			"1/2/2006 3:04 PM", "2 Jan 2006 15:04", "January 2, 2006 15:04:05"),
		quoteAll: rapid.Bool().Draw(t, "quote all"), trailing: rapid.Bool().Draw(t, "trailing delimiter"),
		blanks: rapid.Bool().Draw(t, "blank rows"), gzip: rapid.Bool().Draw(t, "gzip"),
	}
}

func (s saving) whole(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s%s%03d", s.whole(n/1000), s.thousands, n%1000)
}

func (s saving) line(cells ...string) string {
	for i, cell := range cells {
		if s.quoteAll || strings.ContainsAny(cell, s.delimiter+"\"\n") {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	if s.trailing {
		cells = append(cells, "")
	}
	return strings.Join(cells, s.delimiter)
}

func (s saving) save(t *rapid.T, rows []reading) string {
	lines := []string{s.line("time", "site", "count", "flow", "ok", "note")}
	for _, r := range rows {
		cents := max(r.cents, -r.cents)
		flow := fmt.Sprintf("%s%s%s%02d", strings.Repeat("-", boolToInt(r.cents < 0)), s.whole(cents/100), s.decimal, cents%100)
		lines = append(lines, s.line(r.at.Format(s.dates), r.site, s.whole(r.count), flow, strings.Fields(s.boolean)[boolToInt(!r.ok)], r.note))
	}
	if s.blanks {
		lines = append(slices.Insert(lines, 2, "", s.line(make([]string, 6)...)), "  ")
	}
	if s.title != "" {
		lines = slices.Insert(lines, 0, s.title, "")
	}
	text, err := encodings[s.encoding].NewEncoder().String(strings.Join(lines, s.lineEnd) + s.lineEnd)
	if err != nil {
		t.Fatal(err)
	}
	if s.gzip {
		return gzipped(text)
	}
	return text
}

// answer is what whoever saved the table would reply to a Question, or "" if it has no cause.
func (s saving) answer(setting string) string {
	switch {
	case setting == "decimal" && s.thousands == ",":
		return "point"
	case setting == "decimal" && s.thousands == ".":
		return "comma"
	case setting == "date-order" && strings.HasPrefix(s.dates, "02"):
		return "dmy"
	case setting == "date-order" && strings.HasPrefix(s.dates, "1/"):
		return "mdy"
	}
	return ""
}

func TestATableSavedAgainGivesTheSameTypedResult(t *testing.T) {
	targets := []func(flags []string, text string) outcome{
		func(flags []string, text string) outcome {
			return runJob(t.Context(), t, jobOf(t, way{}, append(flags, "to=jsonl"), "a.csv", text))
		},
		func(flags []string, text string) outcome { return throughTsFile(t, way{}, flags, "a.csv", text) },
	}
	rapid.Check(t, func(t *rapid.T) {
		rows, s := drawReadings(t), drawSaving(t)
		text := s.save(t, rows)
		for _, convert := range targets {
			flags := []string{"zone=UTC"}
			want, got := convert(flags, cleanSaving.save(t, rows)), convert(flags, text)
			for kindOf(got.err) == string(table.Question) {
				setting := table.AsProblem(got.err, table.Bug).Setting
				answer := setting + "=" + s.answer(setting)
				if s.answer(setting) == "" || slices.Contains(flags, answer) {
					break
				}
				flags = append(flags, answer)
				got = convert(flags, text)
			}
			if want.err != nil || want.report.RowsWritten != int64(len(rows)) || got.String() != want.String() {
				t.Fatalf("%q with %q:\n got %s\nwant %s", text, flags, got, want)
			}
		}
	})
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
