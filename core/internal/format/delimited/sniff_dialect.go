package delimited

import (
	"bytes"
	"cmp"
	"slices"

	"rowmill/core/recipe"
)

// delimiterCandidate is a delimiter that is tried unaided.
type delimiterCandidate struct {
	text, words string
	// weight is lower the more often the character is simply part of a value.
	weight float64
}

var delimiterCandidates = []delimiterCandidate{
	{"\t", "tabs", 1.02},
	{",", "commas", 1},
	{";", "semicolons", 1},
	{"|", "pipes", 0.99},
	{"\x01", "", 1}, // Hive's
	{"\x1F", "", 1}, // ASCII's unit separator
	{":", "colons", 0.8},
	{" ", "spaces", 0.78},
}

// findDialect returns a long trial of the dialect that reads the text best.
func (s *sniffer) findDialect() *dialectTrial {
	if s.stated.Delimiter != nil {
		return s.tryDelimiter(*s.stated.Delimiter, longReach)
	}
	best := s.findDelimiter()
	if best == "" && !s.whole && !bytes.Contains(s.text, []byte(",")) {
		best = "," // nothing speaks against the usual
	}
	if t := s.tryDelimiter(best, longReach); t != nil {
		return t
	}
	return s.tryDelimiter("", longReach)
}

func (s *sniffer) findDelimiter() string {
	if s.stated.Spaces == "runs" {
		return " "
	}
	best, bestScore := "", 0.0
	for _, c := range delimiterCandidates {
		if bestScore > c.weight+widthBonus || !bytes.Contains(s.text, []byte(c.text)) {
			continue
		}
		t := s.tryDelimiter(c.text, shortReach)
		if t == nil || !t.splitsATable() {
			continue
		}
		if score := c.weight*t.regularity() + widthBonus*(1-1/float64(t.width)); score > bestScore {
			best, bestScore = c.text, score
		}
	}
	return best
}

// widthBonus breaks a tie in favour of more columns.
const widthBonus = 0.005

// tryDelimiter starts from RFC 4180, and keeps each change to it that the text
// gives evidence for. It returns nil if the delimiter is the stated quote or escape.
func (s *sniffer) tryDelimiter(delimiter string, reach trialReach) *dialectTrial {
	settings := s.stated
	settings.Delimiter = &delimiter
	settings.Escape = cmp.Or(settings.Escape, new(""))
	if settings.Quote == nil {
		settings.Quote = new(`"`)
		if delimiter == `"` {
			settings.Quote = new("")
		}
	}
	if delimiter == " " {
		settings.Spaces = cmp.Or(settings.Spaces, "runs")
	}
	settings.Spaces = cmp.Or(settings.Spaces, "keep")
	t := s.tryQuoting(settings, reach)
	if t == nil || len(t.rows) == 0 || s.stated.Spaces != "" || delimiter == "" || delimiter == "\t" {
		return t
	}
	if delimiter == " " {
		settings.Spaces = "keep"
		if t.faults() > 0 {
			return t.orElse(s.tryQuoting(settings, reach), (*dialectTrial).mends)
		}
		return t
	}
	spacedRows := countSniffed(t.shaped(), func(r *sniffedRow) bool { return r.spacedAfter })
	beforeQuote := s.has(reach, delimiter+` "`) || s.has(reach, delimiter+" '")
	if spacedRows == 0 && !beforeQuote {
		return t
	}
	settings.Spaces = "after-delimiter"
	t = t.orElse(s.tryQuoting(settings, reach), func(spaced, t *dialectTrial) bool {
		return spaced.nearlyAll(func(r *sniffedRow) bool { return r.spacedAfter }) || beforeQuote && spaced.mends(t)
	})
	if t.settings.Spaces != "keep" && t.nearlyAll(func(r *sniffedRow) bool { return r.spacedBefore }) {
		settings = t.settings
		settings.Spaces = "trim"
		return s.try(settings, reach)
	}
	return t
}

// tryQuoting returns the best trial among the quotes and escapes that are open.
func (s *sniffer) tryQuoting(settings recipe.Input, reach trialReach) *dialectTrial {
	t := s.try(settings, reach)
	if t == nil || len(t.rows) == 0 {
		return t
	}
	with := func(quote, escape string) *dialectTrial {
		settings.Quote, settings.Escape = &quote, &escape
		return s.try(settings, reach)
	}
	delimiter, quote, escape := *settings.Delimiter, *settings.Quote, *settings.Escape
	mayEscape := func(text string) bool { return s.stated.Escape == nil && text != "" && s.has(reach, `\`+text) }

	if t.faults() > 0 && (mayEscape(quote) || mayEscape(delimiter)) {
		t = t.orElse(with(quote, `\`), (*dialectTrial).mends)
	}
	if s.stated.Quote != nil {
		return t
	}
	if s.opensWithApostrophe(reach, delimiter) {
		t = t.orElse(with("'", escape), (*dialectTrial).isSingleQuoted)
		if mayEscape("'") {
			t = t.orElse(with("'", `\`), (*dialectTrial).isSingleQuoted)
		}
	}
	if (delimiter == "\t" || delimiter == "") && t.quotesAreText() {
		t = t.orElse(with("", escape), func(bare, _ *dialectTrial) bool { return bare.faults() == 0 })
	}
	return t
}

func (s *sniffer) has(reach trialReach, text string) bool {
	return bytes.Contains(s.text[:min(len(s.text), reach.bytes)], []byte(text))
}

// opensWithApostrophe reports whether some field may.
func (s *sniffer) opensWithApostrophe(reach trialReach, delimiter string) bool {
	text := s.text[:min(len(s.text), reach.bytes)]
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '\'')
		if next < 0 {
			return false
		}
		at += next
		before := bytes.TrimSuffix(text[:at], []byte(" "))
		if len(before) == 0 || before[len(before)-1] < ' ' || delimiter == " " && len(before) < at || delimiter != "" && bytes.HasSuffix(before, []byte(delimiter)) {
			return true
		}
	}
}

// orElse returns other if it is a trial and better, and otherwise t.
func (t *dialectTrial) orElse(other *dialectTrial, better func(other, t *dialectTrial) bool) *dialectTrial {
	if other != nil && len(other.rows) > 0 && better(other, t) {
		return other
	}
	return t
}

// mends reports whether t is clearly more regular than another reading.
func (t *dialectTrial) mends(other *dialectTrial) bool {
	return 2*t.faults() <= other.faults() && other.faults() > 0 && t.top <= other.top
}

// nearlyAll reports whether a test holds for the table's first row, and for 19
// in 20 of those that have a delimiter.
func (t *dialectTrial) nearlyAll(test func(*sniffedRow) bool) bool {
	rows := t.shaped()[t.top:]
	others := countSniffed(rows, func(r *sniffedRow) bool { return r.width > 1 && r.filled > 0 && !test(r) })
	return test(&rows[0]) && others*20 <= len(rows)
}

func (r *sniffedRow) isBroken() bool { return r.broken }
func (r *sniffedRow) isQuoted() bool { return r.quoted > 0 }

// isSingleQuoted reports whether apostrophes enclose values, which they do if
// that mends rows, or if they enclose the names too. 'Tis and '007 do neither.
func (t *dialectTrial) isSingleQuoted(double *dialectTrial) bool {
	quoted, first := t.countRows((*sniffedRow).isQuoted), &t.rows[t.top]
	if quoted <= double.countRows((*sniffedRow).isQuoted) || t.countRows((*sniffedRow).isBroken) > 0 {
		return false
	}
	throughout := first.quoted >= first.filled || first.quoted > 1 && quoted == len(t.rows)-t.top
	return t.mends(double) || throughout && t.faults() <= double.faults()
}

// quotesAreText reports whether values that merely begin with a quoted word
// outnumber the quoted ones, as in TSV from a program that never quotes.
func (t *dialectTrial) quotesAreText() bool {
	begin := t.countRows(func(r *sniffedRow) bool { return r.broken && bytes.Count(r.raw, []byte{'"'})%2 == 0 })
	return begin > t.countRows((*sniffedRow).isQuoted)
}

// regularity scores a trial from 0 to 1: by how many rows have one width, how
// few values look cut in the wrong place, and how well the table starts.
func (t *dialectTrial) regularity() float64 {
	rows := t.shaped()
	var agree, miscut float64
	for i := range rows {
		switch row := &rows[i]; {
		case row.width == t.width:
			agree++
		case row.width > 1, i < t.top:
			agree += 0.6
		}
		if i >= t.top && rows[i].miscut {
			miscut++
		}
	}
	score := agree / float64(len(rows)) * (1 - 0.3*miscut/float64(len(rows)-t.top))
	switch first := &rows[t.top]; {
	case t.top == 0 && first.width > 1:
		return score
	case t.named && first.width > 1 && !first.miscut:
		return score * 0.95
	case first.width > 1 && !first.miscut:
		return score * 0.75
	}
	return score * 0.55
}

// splitsATable reports whether the delimiter is a better answer than one column.
func (t *dialectTrial) splitsATable() bool {
	rows := t.shaped()[t.top:]
	if t.width < 2 {
		return false
	}
	first, delimiter := &rows[0], *t.settings.Delimiter
	even := countSniffed(rows, func(r *sniffedRow) bool { return r.width == t.width || r.hashed() })
	regular := even*10 >= len(rows)*9
	if delimiter == " " && first.quoted == first.width && first.width == t.width-1 {
		return even*10 >= (len(rows)-1)*9 // R names every column but that of the row names
	}
	if delimiter == ":" || delimiter == " " {
		return regular && first.width == t.width && len(rows) > 1 && t.weakDelimiterHolds(rows)
	}
	split := countSniffed(rows, func(r *sniffedRow) bool { return r.width > 1 })
	prose := (delimiter == "," || delimiter == ";") && (t.settings.Spaces != "keep" || first.spacedAfter)
	switch {
	case first.width > 1 && t.top == 0:
		return !prose || split*3 >= len(rows)*2
	case first.width > 1:
		return t.named || regular && (!prose || t.width > 2 || first.quoted > 0 || first.afterBlank || t.rows[0].hashed())
	}
	// The first row is one field. Under it may be decimal commas, or "Doe, Jane".
	oneValue := countSniffed(rows, func(r *sniffedRow) bool {
		return delimiter == "," && r.width > 1 && (r.spacedAfter || shapeOf(trimBlanks(r.raw)).typed())
	})
	return oneValue*2 < split && (even*10 >= (len(rows)-1)*9 && even > 1 || t.width > 2 && even*2 > len(rows)) ||
		first.broken && split > 0
}

// weakDelimiterHolds asks more of colons and spaces, which are also in clock
// times, addresses and names.
func (t *dialectTrial) weakDelimiterHolds(rows []sniffedRow) bool {
	switch {
	case *t.settings.Delimiter == " " && countSniffed(rows, (*sniffedRow).isOneMoment)*2 > len(rows):
		return false
	case t.named:
		return t.top == 0 || *t.settings.Delimiter == " " || t.width > 2
	case t.top == 1 && !t.rows[0].hashed():
		return false // more likely the name of one column
	case *t.settings.Delimiter == ":":
		return t.top == 0 && !hasClockOrAddress(rows[0].raw) && t.settings.Spaces == "keep"
	}
	typed := newColumnProfile(rows).typed
	aligned := countSniffed(rows, func(r *sniffedRow) bool { return r.quoted > 0 || bytes.Contains(trimBlanks(r.raw), []byte("  ")) })
	return aligned*2 >= len(rows) || typed >= 2
}

// isOneMoment reports whether the row is just a date and a time, or "3 May 2024".
func (r *sniffedRow) isOneMoment() bool {
	if r.width == 2 {
		return r.shapes[0] == momentShape && r.shapes[1] == momentShape
	}
	return r.width <= 5 && slices.Contains(r.shapes, textShape) && shapeOf(trimBlanks(r.raw)) == momentShape
}

// hasClockOrAddress finds 12:30, http:// and C:\ in a line.
func hasClockOrAddress(line []byte) bool {
	for i := 1; i+1 < len(line); i++ {
		if line[i] != ':' {
			continue
		}
		if rest := line[i+1:]; isDecimalDigit(line[i-1]) && leadingDigits(rest) == 2 || bytes.HasPrefix(rest, []byte("//")) || rest[0] == '\\' {
			return true
		}
	}
	return false
}
