package delimited

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"rowmill/core/recipe"
)

// closingLines may follow a shell's table: a count of rows, and a prompt or the time taken.
const closingLines = 2

// findBox settles the dialect of a table that is drawn with bars and rules, as
// database shells and Markdown do. Rules that start with a corner become comments.
func (s *sniffer) findBox() {
	in := &s.stated
	if in.Border != nil || in.Names != nil || in.Width > 0 {
		return
	}
	var bar string
	var corners []string
	boxed, others, ruled, afterRule := 0, 0, false, false
	for line := range linesOf(s.text[:min(len(s.text), shortReach.bytes)]) {
		text := string(bytes.TrimSpace(line))
		isRule := strings.Trim(text, "-=+|: ─━═│┌┬┐├┼┤└┴┘╭╮╰╯╞╪╡") == "" && strings.ContainsAny(text, "-=─━═")
		switch side := sideOf(text); {
		case isRule:
			ruled = ruled || boxed == 1 && others == 0
			if start := []rune(text); side == "" && len(start) > 2 && !slices.Contains(corners, string(start[:2])) {
				corners = append(corners, string(start[:2]))
			}
		case side != "" && side == cmp.Or(bar, side):
			bar, ruled, boxed = side, ruled || boxed == 0 && afterRule, boxed+1
		case boxed > 0 && text != "":
			others++
		}
		afterRule = isRule
	}
	if !ruled || boxed < 2 || others > max(closingLines, boxed/2) || recipe.Or(in.Delimiter, bar) != bar {
		return
	}
	if bar == "│" {
		corners = append(corners, "└", "╰") // which may lie past the head
	}
	if in.CommentPrefixes == nil {
		in.CommentPrefixes = corners
	}
	in.Border, in.Delimiter, in.Quote, in.Spaces = new(true), &bar, cmp.Or(in.Quote, new("")), cmp.Or(in.Spaces, "trim")
	s.guess("border", "The table is drawn with bars and rules, which are not data.")
}

// sideOf returns the bar that a line starts and ends with, if any.
func sideOf(line string) string {
	for _, bar := range []string{"|", "│"} {
		if strings.HasPrefix(line, bar) && strings.HasSuffix(line, bar) {
			return bar
		}
	}
	return ""
}
