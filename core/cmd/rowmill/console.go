package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rowmill/core"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// console is standard error. All that it shows goes through say.
type console struct {
	progress
	quiet bool
	noted map[table.Guess]bool
}

// visible replaces a character that a terminal would obey with one that it shows.
func visible(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case unicode.IsControl(r), r >= '\u202A' && r <= '\u202E', r >= '\u2066' && r <= '\u2069': // these reorder a line
		return unicode.ReplacementChar
	}
	return r
}

func (c *console) say(format string, args ...any) {
	c.clearProgress()
	fmt.Fprintln(os.Stderr, strings.Map(visible, fmt.Sprintf(format, args...)))
}

// explain is a Problem in one line, with its value if the message lacks it. A
// Question shows its value in its own way.
func explain(p *table.Problem) string {
	shown := *p
	if quoted := strconv.Quote(p.Value); p.Value != "" && p.Kind != table.Question && !strings.Contains(p.Message, p.Value) && !strings.Contains(p.Message, quoted) {
		shown.Message += ": " + quoted
	}
	return shown.Error()
}

func (c *console) failure(p *table.Problem) {
	c.say("rowmill: %s", explain(p))
	if len(p.Choices) > 0 {
		c.say("Add one of these:")
	}
	width := 0
	for _, choice := range p.Choices {
		width = max(width, len([]rune(spellFlag(p.Setting, choice.Value))))
	}
	for _, choice := range p.Choices {
		c.say("  %-*s  %s", width, spellFlag(p.Setting, choice.Value), choice.Label)
	}
}

// spellFlag returns a setting and its value as one would type them in a shell.
func spellFlag(flag, value string) string {
	if _, err := strconv.ParseBool(value); err == nil && slices.ContainsFunc(recipe.Settings(), func(s recipe.Setting) bool { return s.Flag == flag && s.Switch }) {
		return "--" + flag + "=" + value
	}
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"
	if value == "" || strings.Trim(value, plain) != "" {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return "--" + flag + " " + value
}

// notes states guesses, each with the flag that overrides it.
func (c *console) notes(prefix string, guesses []table.Guess) {
	for _, guess := range guesses {
		switch {
		case c.quiet || c.noted[guess]:
		case guess.Setting == "":
			c.say("note: %s%s", prefix, guess.Text)
		default:
			c.say("note: %s%s (--%s)", prefix, guess.Text, guess.Setting)
		}
	}
}

// noteOnce states what holds for a whole batch, and so not for each of its files.
func (c *console) noteOnce(guesses []table.Guess) {
	c.notes("", guesses)
	if c.noted == nil {
		c.noted = map[table.Guess]bool{}
	}
	for _, guess := range guesses {
		c.noted[guess] = true
	}
}

// account shows what a conversion decided, rejected and wrote.
func (c *console) account(done *conversion, report *core.Report, inBatch bool) {
	const mostShown = 10
	prefix := ""
	if inBatch {
		prefix = done.title() + ": "
	}
	c.noteOnce(done.job.Notes)
	c.notes(prefix, report.Guesses)
	if !c.quiet {
		shown := report.Problems[:min(len(report.Problems), mostShown)]
		for _, problem := range shown {
			c.say("rejected: %s", explain(problem))
		}
		if more := report.RowsRejected - int64(len(shown)); more > 0 {
			c.say("rejected: and %s more", grouped(more))
		}
	}
	if !c.quiet || report.RowsRejected > 0 {
		c.say("%s: %s", done.title(), summary(report, done.deliveries))
	}
	for _, file := range report.Files {
		if file.Statement != "" && !c.quiet && done.output.kind != aStream {
			c.say("load it with: %s", file.Statement)
		}
	}
}

func summary(report *core.Report, deliveries []*delivery) string {
	paths := map[bool][]string{}
	for i, file := range report.Files {
		path := file.Path
		if file.Rejects && deliveries[i].replaces {
			path += " (replacing the earlier file)"
		}
		paths[file.Rejects] = append(paths[file.Rejects], path)
	}
	text := plural(report.RowsWritten, "row") + " written to " + listFiles(paths[false])
	if report.RowsRejected > 0 {
		text += "; " + grouped(report.RowsRejected) + " rejected to " + listFiles(paths[true])
	}
	var skipped []string
	for _, kind := range []struct {
		count int64
		name  string
	}{
		{report.Skipped.Titles, "title line"}, {report.Skipped.Comments, "comment"},
		{report.Skipped.Blank, "blank line"}, {report.Skipped.Notes, "note line"}, {report.Skipped.Filtered, "filtered row"},
	} {
		if kind.count > 0 {
			skipped = append(skipped, plural(kind.count, kind.name))
		}
	}
	if skipped != nil {
		text += "; skipped " + strings.Join(skipped, ", ")
	}
	return text
}

func listFiles(paths []string) string {
	if len(paths) > 3 {
		return fmt.Sprintf("%s, from %s to %s", plural(int64(len(paths)), "file"), paths[0], paths[len(paths)-1])
	}
	return strings.Join(paths, ", ")
}

// total sums up a batch.
func (c *console) total(files, failed, written, rejected int64) {
	if !c.quiet || failed > 0 {
		c.say("%s of %s converted: %s written, %s rejected", grouped(files-failed), plural(files, "file"), plural(written, "row"), grouped(rejected))
	}
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// grouped writes a count with commas between thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
