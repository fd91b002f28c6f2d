package roles

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// pattern compiles a regular expression when it is first used.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	dayFirstName   = pattern(`(?i)(\bd|dd|tt|jj)[./ _-]?m{1,2}[./ _-]?(yy|jj|aa)`)
	monthFirstName = pattern(`(?i)(\bm|mm)[./ _-]?d{1,2}[./ _-]?yy`)
)

const (
	datedWords vocabulary = " date dates datetime datum fecha day month year yr period yyyy yyyymm yearmonth yyyymmdd" +
		" monat jahr mois année mes año 日期 日付 年月 年 年份 月份 "
	unixWords vocabulary = " unix epoch posix unixtime unixtimestamp "
	// spanWords name times of day that are not the row's own.
	spanWords vocabulary = " duration elapsed length dauer durée duración runtime uptime pace lap total sunrise sunset daylight" +
		" sonnenaufgang sonnenuntergang 时长 "
)

// unitNames has the names of each unit of numeric times.
var unitNames = map[string]vocabulary{
	"s": " s sec secs second seconds sek sekunden 秒 ", "ms": " ms msec millis milliseconds 毫秒 ", "us": " us µs μs usec micros microseconds ",
	"ns": " ns nsec nanos nanoseconds ", "min": " min mins minutes minuten ", "h": " h hr hrs hours stunden ", "d": " d days ",
}

func isDated(name string) bool {
	return slices.ContainsFunc(wordsOf(name), datedWords.has) || strings.HasSuffix(strings.ToLower(name), "datum")
}

func isSpanOrEvent(name string) bool { return slices.ContainsFunc(wordsOf(name), spanWords.has) }

// AddHints adds what a column's name, and the unit under it, say of its times.
func AddHints(h *parse.Hints, name, unit string) {
	words := wordsOf(name)
	h.Dated, h.Unix = isDated(name), slices.ContainsFunc(words, unixWords.has)
	if text := name + " " + unit; dayFirstName().MatchString(text) {
		h.DateOrder = "dmy"
	} else if monthFirstName().MatchString(text) {
		h.DateOrder = "mdy"
	}
	if open := strings.IndexAny(name, "([（"); unit == "" && open > 0 {
		unit = name[open:]
	} else if unit == "" && len(words) > 0 && (len(words) > 1 || len(words[0]) > 3) {
		unit = words[len(words)-1]
	}
	unit = strings.ToLower(strings.Trim(unit, "()[]（） "))
	for epoch, names := range unitNames {
		if names.has(unit) {
			h.Unit = epoch
		}
	}
}

// OrderBySteps returns the order of day and month by which a time runs on
// through each midnight, or "". By the other it would leap a month each time.
func OrderBySteps(sample *table.Batch, t Time) string {
	runsOn := func(order string) bool {
		var last parse.Moment
		var cell []byte
		midnights := 0
		for row := range sample.Rows {
			cell = sample.Columns[t.Column].AppendCell(cell[:0], row)
			if t.TimeOfDay >= 0 {
				cell = sample.Columns[t.TimeOfDay].AppendCell(append(cell, ' '), row)
			}
			m, ok := parse.ReadMoment(cell, order)
			if !ok || !m.HasClock {
				return false
			}
			if days := m.Days - last.Days; row > 0 && days != 0 {
				step := days*table.SecondsPerDay + (m.Nano-last.Nano)/1e9
				// January's days are also the first days of months, as in a table of typical days.
				if _, month, _ := table.CivilFromDays(m.Days); max(days, -days) > 1 || max(step, -step) > table.SecondsPerDay/2 || month == 1 {
					return false
				}
				midnights++
			}
			last = m
		}
		return midnights > 0
	}
	for _, order := range []string{"dmy", "mdy"} {
		if runsOn(order) {
			return order
		}
	}
	return ""
}
