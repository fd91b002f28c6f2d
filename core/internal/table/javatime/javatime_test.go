package javatime_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/oracle"
	"rowmill/core/internal/table/javatime"
)

var (
	datePatterns = []string{
		"yyyy-MM-dd", "uuuu/M/d", "dd.MM.yy", "yyyyMMdd", "yyMMdd", "yMMdd", "d MMM yyyy", "MMMM d, y", "EEE, dd MMM yyyy", "EEEE d LLLL uuuu G",
		"yyyy-DDD", "yyyy D", "yyyyDD", "yyyy-MM", "QQQ yyyy-MM-dd", "Q/QQQQ yyyy[-MM[-dd]]", "'on' yyyy''MM''dd", "MMM ppd yyyyy", "GGGG y-M-d", "MM-dd",
	}
	clockPatterns = []string{
		"", "'T'HH:mm:ss", " H:m:s", " HH:mm:ss.SSS", "HHmmssSSS", " HH", " hh:mm a", " h:mm", " K:mm:ss a", " kk:mm", " HH:mm[:ss[.SSSSSS]]",
		" A", " N", " HH:mm:ss.n", " HH:ss", " Hmm", " HH:mm a", " ss.S",
	}
	zonePatterns = []string{"", "", "X", "XX", "XXX", "XXXX", "XXXXX", "x", "xx", "xxx", "Z", "ZZZZZ", " O", " ZZZZ", " VV", " z", "[XXX]"}
	offsets      = []string{"Z", "+02", "-0530", "+05:45", "+01:02:03", "-010203", "+19:00", "+00", "+0000", "+00:00"}
	zones        = []string{
		"Europe/Paris", "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata", "Pacific/Apia", "America/Sao_Paulo", "Europe/Dublin",
	}
	zoneTexts = map[string][]string{
		" VV": append([]string{"Z", "UTC", "+02:00", "GMT-03:00", "Mars/Base"}, zones...),
		" z":  {"UTC", "GMT", "PST", "EDT", "CEST", "JST", "Europe/Paris", "+02:00"},
		" O":  {"GMT", "GMT+8", "GMT-3:30", "GMT+10"}, " ZZZZ": {"GMT", "GMT+08:00", "GMT+8"},
	}
)

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// damage changes, drops or adds a character.
func damage(rng *rand.Rand, text string) string {
	at := rng.IntN(len(text))
	return text[:at] + pick(rng, []string{"", "0", "1", "2", "3", "4", "9", "-", "+", " "}) + text[at+rng.IntN(2):]
}

func describe(p javatime.Parsed, ok bool) string {
	if !ok {
		return "error"
	}
	part := func(has bool, v int64) string {
		if has {
			return strconv.FormatInt(v, 10)
		}
		return "-"
	}
	return part(p.HasDate, p.Days) + " " + part(p.HasTime, p.NanoOfDay) + " " + part(p.HasOffset, int64(p.OffsetSeconds))
}

func compile(t testing.TB, pattern string) *javatime.Pattern {
	t.Helper()
	p, err := javatime.Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAgainstJava(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var questions, answers []string
	ask := func(verb, subject string, value any, answer string) {
		questions, answers = append(questions, fmt.Sprint(verb, "\t", subject, "\t", value)), append(answers, answer)
	}
	for range 4000 {
		local, zone := pick(rng, datePatterns)+pick(rng, clockPatterns), pick(rng, zonePatterns)
		millis, zoneText := 5e11+rng.Int64N(1e12), ""
		if zoneTexts[zone] != nil {
			zoneText = " " + pick(rng, zoneTexts[zone])
		} else if millis = rng.Int64N(6e14)>>rng.IntN(12) - 1e14>>rng.IntN(12); zone != "" {
			zoneText = pick(rng, offsets)
		}
		p := compile(t, local+zone)
		ask("format", local+zone, millis, string(p.AppendFormat(nil, millis)))
		text := string(compile(t, local).AppendFormat(nil, millis))
		texts := []string{text + zoneText}
		// Java does not check the fields of what is incomplete, and databases of
		// zones differ on distant years.
		if whole, _ := p.Parse([]byte(texts[0])); whole.HasDate && !whole.Altered && zoneTexts[zone] == nil {
			texts = append(texts, damage(rng, text)+zoneText, damage(rng, text+zoneText))
		}
		for _, text := range texts {
			ask("parse", local+zone, text, describe(p.Parse([]byte(text))))
		}
	}
	for _, text := range []string{"2021-02-30 10:00", "2021-02-32 10:00", "2021-12-31 24:00", "2021-12-31 24:01"} {
		ask("parse", "yyyy-MM-dd HH:mm", text, describe(compile(t, "yyyy-MM-dd HH:mm").Parse([]byte(text))))
	}
	for _, name := range zones {
		location, _ := time.LoadLocation(name)
		zone := javatime.Zone{Location: location}
		for range 400 {
			_, change := time.Unix(5e8+rng.Int64N(2e9), 0).In(location).ZoneBounds()
			_, offset := change.Zone()
			wall := max(change.Unix(), 5e8) + int64(offset) + (rng.Int64N(13)-6)*1800 - rng.Int64N(2)
			instant := wall - zone.Offset(wall)
			ask("zone", name, wall, fmt.Sprint(instant, zone.Repeats(instant)))
		}
	}
	wrong := 0
	for i, want := range strings.Split(string(oracle.Java(t, "DatePatterns", []byte(strings.Join(questions, "\n")))), "\n")[:len(answers)] {
		if answers[i] != want {
			t.Errorf("%q: got %q, want %q", questions[i], answers[i], want)
			wrong++
			if wrong == 20 {
				t.FailNow()
			}
		}
	}
}

func TestDeparturesFromJava(t *testing.T) {
	if got := describe(compile(t, "YYYY-MM-dd").Parse([]byte("2021-01-01"))); got != "18628 - -" {
		t.Errorf("YYYY is not the year: %s", got)
	}
	for pattern, text := range map[string]string{"yyyy-MM-dd": "2021-02-30", "yyyy-MM-dd hh:mm": "2021-02-03 10:00"} {
		if p, ok := compile(t, pattern).Parse([]byte(text)); !ok || !p.Altered {
			t.Errorf("%s is not marked as altered", text)
		}
	}
}

func TestFaultyPatterns(t *testing.T) {
	const quoteIt = "; put literal text in single quotes, as in yyyy-MM-dd'T'HH:mm:ss"
	for pattern, want := range map[string]string{
		"yyyy-MM-ddTHH": `the date pattern "yyyy-MM-ddTHH" has T, which is not a field` + quoteIt,
		"ddd":           `the date pattern "ddd" has ddd, which is not a field` + quoteIt,
		"HH'h":          `the date pattern "HH'h" has a quote that never closes` + quoteIt,
		"HH]":           `the date pattern "HH]" has a stray ]` + quoteIt,
		"yyyy-ww":       `the date pattern "yyyy-ww" has ww, which is not supported; use the year, month and day`,
	} {
		if _, err := javatime.Compile(pattern); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	p, text := compile(t, "d MMM yyyy[ HH:mm] VV"), []byte("4 Mar 2021 10:15 Europe/Paris")
	if allocations := testing.AllocsPerRun(10, func() { p.Parse(text) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd['T'HH:mm:ss.SSS]XXX", "2021-03-04T10:15:00.000+01:00", int64(0))
	f.Add("EEE ppd MMM uu h a z O", "Thu  4 Mar 21 3 PM PST GMT-8", int64(-1))
	f.Fuzz(func(t *testing.T, pattern, text string, millis int64) {
		p, err := javatime.Compile(pattern)
		if err != nil {
			return
		}
		for _, text := range [][]byte{[]byte(text), p.AppendFormat(nil, millis)} {
			if parsed, ok := p.Parse(text); ok && (parsed.NanoOfDay < 0 || parsed.NanoOfDay >= 86400e9) {
				t.Errorf("%q has %d nanoseconds in its day", text, parsed.NanoOfDay)
			}
		}
	})
}
