package delimited

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

var (
	guardedCells  = table.Guess{Setting: "to", Text: "Cells that got an apostrophe in front, so that no spreadsheet runs them as formulas: " + table.Count + ". An xlsx file needs none."}
	guardedHeader = table.Guess{Setting: "to", Text: "Names that a spreadsheet would run as formulas got an apostrophe in front."}
)

// isFormula reports whether a spreadsheet might run the text. Some trim it
// first, and some take full-width signs for the plain ones.
func isFormula(text []byte) bool {
	if len(text) == 0 || surelyInert(text[0]) {
		return false
	}
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return r < ' ' || unicode.IsSpace(r) || r == '\uFEFF' })
	switch first, size := utf8.DecodeRune(text); first {
	case '=', '@', '＝', '＠', '＋', '－':
		return true
	case '+', '-':
		return !isMagnitude(bytes.TrimRight(text[size:], " "))
	}
	return false
}

// surelyInert reports whether text with this first byte is no formula.
func surelyInert(first byte) bool { return first-'0' <= 9 || first-'A' <= 'z'-'A' }

// isMagnitude reports whether what follows a sign is nothing, or a number with
// any decimal and thousands marks, an exponent or a percent sign.
func isMagnitude(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	text = bytes.TrimSuffix(text, []byte("%"))
	if e := bytes.IndexAny(text, "eE"); e >= 0 {
		exponent := text[e+1:]
		if len(exponent) > 1 && (exponent[0] == '+' || exponent[0] == '-') {
			exponent = exponent[1:]
		}
		if len(exponent) == 0 || len(bytes.Trim(exponent, "0123456789")) > 0 {
			return false
		}
		text = text[:e]
	}
	return bytes.ContainsAny(text, "0123456789") && len(bytes.Trim(text, "0123456789.,")) == 0
}
