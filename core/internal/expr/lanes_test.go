package expr

import (
	"math/rand/v2"
	"testing"

	"rowmill/core/recipe"
)

// Through try, an argument's type is not known, and so no lane takes it.
func TestLanesChangeNoRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	number := func() string {
		return pick(rng, "", "", "-", "+") + randomText(rng, 4, "0", "1", "70") + pick(rng, ".", ".", "") + randomText(rng, 9, "0", "00", "5", "9") + pick(rng, "", "", "", "", "e1", " ")
	}
	var records [][]string
	for range 3000 {
		at := pick(rng, "2026-02-28", "2026-02-30", "0000-01-01") + pick(rng, "T", "T", "T", " ", "t") + pick(rng, "10:15:00", "23:59:59", "24:00:00", "10:15") +
			pick(rng, "", ".5", ".250", ".123456789") + pick(rng, "Z", "Z", "", "+01:00", " Z", "+01:00Z")
		records = append(records, []string{number(), number(), at})
	}
	for laned, plain := range map[string]string{
		"point($1::double, $2::double)":     "point(try($1, 0)::double, try($2, 0)::double)",
		"point('1.50'::double, $2::double)": "point(1.5, try($2, 0)::double)",
		"$1::double":                        "try($1, 0)::double",
		"dateTime($3)":                      "dateTime(try($3, 0))",
		"isoOffsetDateTime($3)":             "isoOffsetDateTime(try($3, 0))",
		"concat($1, $3, $2)":                "mkstring('', $1, $3, $2)",
		"concat($1, $2)":                    "mkstring('', $1, $2)",
	} {
		rows := func(expression string) []string {
			return show(mustConvert(t, recipe.Converter{Outputs: named("out=" + expression)}), textBatch(records...))
		}
		got, want := rows(laned), rows(plain)
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("%s of %q gives %s, not %s", laned, records[i], got[i], want[i])
			}
		}
	}
}
