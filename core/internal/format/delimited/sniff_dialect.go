package delimited

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"rowmill/core/internal/regions"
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
	{"~", "", 0.9},
	{"^", "", 0.9},
	{"#", "", 0.9},
	{":", "colons", 0.8},
	{" ", "spaces", 0.78},
}

// findDialect returns a long trial of the dialect that reads the text best.
func (s *sniffer) findDialect() *dialectTrial {
	if s.stated.Delimiter != nil {
		return s.tryDelimiter(*s.stated.Delimiter, longReach)
	}
	const lastRemarks = 40 // enough to hold a header block
	best := s.from(lastLines(s.text[:s.remarks], lastRemarks), s.stated.SkipLines).findDelimiter()
	if best == "" && !s.whole && !bytes.Contains(s.text, []byte(",")) {
		best = "," // nothing speaks against the usual
	}
	t := s.tryDelimiter(best, longReach)
	if t == nil {
		t = s.tryDelimiter("", longReach)
	}
	// What was compared may have been a long preamble.
	if s.stated.SkipLines != nil || len(t.rows) <= leastRows || t.Top < leastRows && t.width > 1 && t.rows[len(t.rows)-1].Width == t.width && !t.rows[len(t.rows)-1].miscut {
		return t
	}
	if other := s.endingAt(t.covered).findDelimiter(); other != "" && other != best {
		t = t.orElse(s.tryDelimiter(other, longReach), func(other, _ *dialectTrial) bool { return other.Top >= leastRows/2 && other.named })
	}
	return t
}

// endingAt returns a sniffer of the last few lines before an offset.
func (s *sniffer) endingAt(end int) *sniffer {
	const lastRows = 30
	start := lastLines(s.text[:end], lastRows)
	late := s.from(start, nil)
	late.text, late.whole = s.text[start:end], true
	return late
}

// mayBePreamble reports whether all that a trial has reached could be prose or settings.
func (s *sniffer) mayBePreamble(t *dialectTrial) bool {
	return s.stated.SkipLines == nil && s.stated.Names == nil && !t.sawAll && len(t.rows) > leastRows && t.width <= 2 &&
		!t.Body.Shapes[0].Typed() && (!t.named || !t.rows[t.Top].HasUsualName())
}

// tryLastTable reads all of the text, if it ends in typed rows of another kind than a trial's.
func (s *sniffer) tryLastTable(t *dialectTrial) *dialectTrial {
	late := s.endingAt(bytes.LastIndexAny(s.text, "\r\n") + 1)
	delimiter := recipe.Or(s.stated.Delimiter, late.findDelimiter())
	last := late.tryDelimiter(delimiter, shortReach)
	if last == nil || last.Body.Typed == 0 || last.width <= t.width && !last.Body.LeadsTyped() {
		return nil
	}
	return s.tryDelimiter(delimiter, trialReach{len(s.text), len(s.text)})
}

// from returns a sniffer of the text from an offset on.
func (s *sniffer) from(offset int, skipLines *int) *sniffer {
	rest := &sniffer{stated: s.stated, text: s.text[offset:], whole: s.whole, remarks: max(s.remarks-offset, 0)}
	rest.stated.SkipLines = skipLines
	return rest
}

// lastLines returns where the last so many lines of a text start.
func lastLines(text []byte, count int) int {
	end := len(text)
	for range count {
		end = bytes.LastIndexAny(bytes.TrimRight(text[:end], "\r\n"), "\r\n") + 1
	}
	return end
}

func (s *sniffer) findDelimiter() string {
	if s.stated.Spaces == "runs" {
		return " "
	}
	if long := s.commonRun(); long != "" {
		if t := s.tryDelimiter(long, shortReach); t != nil && t.splitsByRun() {
			return long
		}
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

// commonRun returns the most frequent run of a few signs, such as || or ~|~, if it is on most lines.
func (s *sniffer) commonRun() (best string) {
	const signs, longest = "|~^#*@!$:;&", 5
	text := s.text[s.remarks:min(len(s.text), s.remarks+shortReach.bytes/4)]
	lines, counts := bytes.Count(text, []byte{'\n'}), map[string]int{}
	for {
		at := bytes.IndexAny(text, signs)
		if at < 0 {
			break
		}
		rest := bytes.TrimLeft(text[at:], signs)
		if run := text[at : len(text)-len(rest)]; len(run) > 1 && len(run) <= longest {
			counts[string(run)]++
			if counts[string(run)] > counts[best] {
				best = string(run)
			}
		}
		text = rest
	}
	if counts[best]*2 < lines {
		return ""
	}
	return best
}

// splitsByRun reports whether a delimiter of several characters is one, and not
// single ones around empty fields.
func (t *dialectTrial) splitsByRun() bool {
	rows, delimiter := t.scored(), *t.settings.Delimiter
	if len(rows) == 0 || t.width < 2 || rows[0].Width != t.width || rows[0].miscut || rows[0].Filled < max(t.width-1, 2) {
		return false
	}
	odd := countSniffed(rows, func(r *sniffedRow) bool { return r.Width != t.width })
	leftover := slices.ContainsFunc(rows[0].Cells, func(cell []byte) bool {
		return bytes.ContainsAny(cell, delimiter) && regions.ShapeOf(cell) == regions.Text
	})
	return odd*10 <= len(rows) && !leftover && (t.named || t.width > 2 || strings.Contains(delimiter, "|"))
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
		if t.faults() > 0 && s.stated.Ruler == nil {
			return t.orElse(s.tryQuoting(settings, reach), (*dialectTrial).mends)
		}
		return t
	}
	spacedRows := countSniffed(t.scored(), func(r *sniffedRow) bool { return r.spacedAfter })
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
	if dump := s.tryBackslashText(t, reach); recipe.Is(dump.settings.BackslashText) {
		return dump
	}
	delimiter, quote, escape := *settings.Delimiter, *settings.Quote, *settings.Escape
	mayEscape := func(text string) bool { return s.stated.Escape == nil && text != "" && s.has(reach, `\`+text) }

	if t.faults() > 0 && (mayEscape(quote) || mayEscape(delimiter)) {
		t = t.orElse(with(quote, `\`), (*dialectTrial).mends)
	}
	if *t.settings.Escape == "" && s.stated.Escape == nil && s.showsEscapes(t) {
		t = t.orElse(with(quote, `\`), func(escaped, t *dialectTrial) bool { return escaped.faults() <= t.faults() })
	}
	if s.stated.BareQuotes == nil && t.countRows((*sniffedRow).isBroken) > 0 {
		bare := t.settings
		bare.BareQuotes = new(true)
		if mended := t.orElse(s.try(bare, reach), (*dialectTrial).hasBareQuotes); mended != t {
			settings.BareQuotes = bare.BareQuotes
			if *bare.Escape == "" && s.stated.Escape == nil && s.showsEscapes(mended) {
				return mended.orElse(with(quote, `\`), func(escaped, t *dialectTrial) bool { return escaped.faults() <= t.faults() })
			}
			return mended
		}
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
	return bytes.Contains(s.text[:min(len(s.text), s.remarks+reach.bytes)], []byte(text))
}

// opensWithApostrophe reports whether some field may.
func (s *sniffer) opensWithApostrophe(reach trialReach, delimiter string) bool {
	text := s.text[:min(len(s.text), s.remarks+reach.bytes)]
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
	return 2*t.faults() <= other.faults() && other.faults() > 0 && t.Top <= other.Top
}

// nearlyAll reports whether a test holds for the table's first row, and for 19
// in 20 of those that have a delimiter.
func (t *dialectTrial) nearlyAll(test func(*sniffedRow) bool) bool {
	rows := t.scored()
	others := countSniffed(rows, func(r *sniffedRow) bool { return r.Width > 1 && r.Filled > 0 && !r.IsRule() && !test(r) })
	return test(&rows[0]) && others*20 <= len(rows)
}

func (r *sniffedRow) isBroken() bool { return r.Broken }
func (r *sniffedRow) isQuoted() bool { return r.quoted > 0 }

// isSingleQuoted reports whether apostrophes enclose values, which they do if
// that mends rows, or if they enclose the names too. 'Tis and '007 do neither.
func (t *dialectTrial) isSingleQuoted(double *dialectTrial) bool {
	quoted, first := t.countRows((*sniffedRow).isQuoted), &t.rows[t.Top]
	if quoted <= double.countRows((*sniffedRow).isQuoted) || t.countRows((*sniffedRow).isBroken) > 0 {
		return false
	}
	throughout := first.quoted >= first.Filled || first.quoted > 1 && quoted == len(t.table())
	return t.mends(double) || throughout && t.faults() <= double.faults()
}

// quotesAreText reports whether values that merely begin with a quoted word
// outnumber the quoted ones, as in TSV from a program that never quotes.
func (t *dialectTrial) quotesAreText() bool {
	begin := t.countRows(func(r *sniffedRow) bool { return r.Broken && bytes.Count(r.Text, []byte{'"'})%2 == 0 })
	return begin > t.countRows((*sniffedRow).isQuoted)
}

// regularity scores a trial from 0 to 1: by how many rows have one width, how
// few values look cut in the wrong place, and how well the table starts.
func (t *dialectTrial) regularity() float64 {
	rows := t.rows[:min(len(t.rows), t.Top+scoredRows)]
	var agree, miscut float64
	for i := range rows {
		switch row := &rows[i]; {
		case row.Width == t.width, t.Next > 0 && i >= t.Next && row.Width == t.rows[t.Next].Width:
			agree++
		case row.Width > 1, i < t.Top, i >= t.End:
			agree += 0.6
		}
		if i >= t.Top && i < t.End && rows[i].miscut {
			miscut++
		}
	}
	score := agree / float64(len(rows)) * (1 - 0.3*miscut/float64(len(rows)-t.Top))
	switch first := &rows[t.Top]; {
	case t.Top == 0 && first.Width > 1:
		return score
	case t.named && first.Width > 1 && !first.miscut:
		return score * 0.95
	case first.Width > 1 && !first.miscut:
		return score * 0.75
	}
	return score * 0.55
}

// splitsATable reports whether the delimiter is a better answer than one column.
func (t *dialectTrial) splitsATable() bool {
	rows := t.scored()
	if t.width < 2 {
		return false
	}
	first, delimiter := &rows[0], *t.settings.Delimiter
	even := countSniffed(rows, func(r *sniffedRow) bool { return r.Width == t.width || r.Hashed() })
	regular := even*10 >= len(rows)*9
	if delimiter == " " && first.quoted == first.Width && first.Width == t.width-1 {
		return even*10 >= (len(rows)-1)*9 // R names every column but that of the row names
	}
	if delimiter == "#" || delimiter == "~" || delimiter == "^" {
		return regular && first.Width == t.width && len(rows) > 1 && first.Filled > 1 && !first.Hashed() && (t.named || t.width > 2 && t.Top == 0)
	}
	if delimiter == ":" || delimiter == " " {
		marked := first.Width == t.width+1 && first.HasMarkCell() || first.Width == t.width-1 && first.Width > 2 && t.named && t.Top == 0
		return (regular || even == len(rows)-1 && marked) && (first.Width == t.width || marked && delimiter == " ") && len(rows) > 1 && t.weakDelimiterHolds(rows)
	}
	split := countSniffed(rows, func(r *sniffedRow) bool { return r.Width > 1 })
	prose := (delimiter == "," || delimiter == ";") && (t.settings.Spaces != "keep" || first.spacedAfter)
	switch {
	case first.Width > 1 && t.Top == 0:
		return !prose || split*3 >= len(rows)*2
	case first.Width > 1:
		return t.named || regular && (!prose || t.width > 2 || first.quoted > 0 || first.AfterBlank || t.rows[0].Hashed())
	}
	// The first row is one field. Under it may be decimal commas, or "Doe, Jane".
	oneValue := countSniffed(rows, func(r *sniffedRow) bool {
		return delimiter == "," && r.Width > 1 && (r.spacedAfter || regions.ShapeOf(r.line()).Typed())
	})
	return oneValue*2 < split && (even*10 >= (len(rows)-1)*9 && even > 1 || t.width > 2 && even*2 > len(rows)) ||
		first.Broken && split > 0
}

// weakDelimiterHolds asks more of colons and spaces, which are also in clock
// times, addresses and names.
func (t *dialectTrial) weakDelimiterHolds(rows []sniffedRow) bool {
	switch {
	case *t.settings.Delimiter == " " && countSniffed(rows, (*sniffedRow).isOneMoment)*2 > len(rows):
		return false
	case *t.settings.Delimiter == ":" && countSniffed(rows, (*sniffedRow).isAddress)*2 > len(rows):
		return false
	case t.named:
		return t.Top == 0 || *t.settings.Delimiter == " " || t.width > 2
	case t.Top == 1 && !t.rows[0].Hashed():
		return false // more likely the name of one column
	case *t.settings.Delimiter == ":":
		return t.Top == 0 && !hasClockOrAddress(rows[0].Text) && t.settings.Spaces == "keep"
	}
	typed := t.Body.Typed
	aligned := countSniffed(rows, func(r *sniffedRow) bool { return r.quoted > 0 || bytes.Contains(r.line(), []byte("  ")) })
	return aligned*2 >= len(rows) || typed >= 2
}

// isOneMoment reports whether the row is just a date and a time, or "3 May 2024".
func (r *sniffedRow) isOneMoment() bool {
	if r.Width == 2 {
		return r.Shapes[0] == regions.Moment && r.Shapes[1] == regions.Moment
	}
	return r.Width <= 5 && slices.Contains(r.Shapes, regions.Text) && regions.ShapeOf(r.line()) == regions.Moment
}

// hasClockOrAddress finds 12:30, http:// and C:\ in a line.
func hasClockOrAddress(line []byte) bool {
	for i := 1; i+1 < len(line); i++ {
		if line[i] != ':' {
			continue
		}
		if rest := line[i+1:]; isDigit(line[i-1]) && len(rest)-len(bytes.TrimLeft(rest, "0123456789")) == 2 || bytes.HasPrefix(rest, []byte("//")) || rest[0] == '\\' {
			return true
		}
	}
	return false
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
