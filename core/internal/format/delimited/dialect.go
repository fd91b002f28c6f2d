// Package delimited reads and writes CSV and its relatives.
//
// It follows RFC 4180, and also takes LF and CR line ends, any delimiter, any
// one-character quote and escape, a quote inside an unquoted field (as data),
// spaces after a closing quote, and the backslash text of database dumps. Blank
// lines are counted and skipped. A record with broken quoting is rejected whole
// (damage.go), and lines that are no rows are told by package regions (gaps.go).
//
// One scanner (record.go) defines the grammar. Two fast lanes, which index
// fields or rewrite whole stretches, take only records that are plainly
// regular and leave every other record to it.
package delimited

import (
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Dialect is the grammar of a delimited file.
type Dialect struct {
	delimiter, quote, escape string // empty for none
	lineEnd                  string // empty for any
	comments                 []string
	cuts                     []int // where aligned columns start, in place of delimiters
	trimStart, trimEnd, runs bool
	keepBlank                bool
	border                   bool // a delimiter at the start of a record starts no field
	backslashText            bool // \n, \t and the like are control characters, and \N is null
	bareQuotes               bool // a quote that cannot close its field is data
	padded                   bool // runs of NUL, and a Ctrl-Z at a record's start or the input's end, are not data
	commons                  *recipe.Commons

	// The bytes at which a scan outside and inside quotes must look closer.
	stopsPlain, stopsQuoted [256]bool
}

// NewDialect returns the grammar that the settings describe. Those that are
// unset mean RFC 4180.
func NewDialect(in recipe.Input) (Dialect, error) {
	d := Dialect{
		delimiter:     recipe.Or(in.Delimiter, ","),
		quote:         recipe.Or(in.Quote, `"`),
		escape:        recipe.Or(in.Escape, ""),
		lineEnd:       map[string]string{"lf": "\n", "crlf": "\r\n", "cr": "\r"}[in.LineEnd],
		comments:      in.CommentPrefixes,
		trimStart:     in.Spaces != "" && in.Spaces != "keep",
		trimEnd:       in.Spaces == "trim",
		runs:          in.Spaces == "runs" && recipe.Or(in.Delimiter, "") == " ",
		keepBlank:     in.Commons != nil && in.Commons.KeepBlankLines,
		commons:       in.Commons,
		cuts:          cutsOf(recipe.Or(in.Ruler, "")),
		border:        recipe.Is(in.Border) && in.Commons == nil,
		backslashText: recipe.Is(in.BackslashText) && in.Commons == nil,
		bareQuotes:    recipe.Is(in.BareQuotes) && in.Commons == nil,
		padded:        in.Commons == nil,
	}
	if d.backslashText {
		d.escape = `\`
	}
	if in.Format == "lines" {
		d = Dialect{lineEnd: d.lineEnd, comments: d.comments, keepBlank: true}
	}
	if d.commons == nil && d.escape == d.quote {
		d.escape = "" // doubling, which is always on
	}
	for _, c := range [][2]string{{"quote", d.quote}, {"escape", d.escape}} {
		if err := checkCharacter(c[0], c[1]); err != nil {
			return Dialect{}, err
		}
	}
	if strings.ContainsAny(d.delimiter, "\r\n") || !utf8.ValidString(d.delimiter) {
		problem := table.Errorf(table.BadSetting, "the delimiter must be text without a line end, not %q", d.delimiter)
		problem.Setting = "delimiter"
		return Dialect{}, problem
	}
	d.padded = d.padded && !strings.ContainsAny(d.delimiter+d.quote+d.escape, "\x00\x1A")
	if d.delimiter != "" && (d.delimiter == d.quote || d.delimiter == d.escape) {
		problem := table.Errorf(table.BadSetting, "%q cannot be the delimiter and also the quote or escape", d.delimiter)
		problem.Setting = "delimiter"
		return Dialect{}, problem
	}
	d.stopsPlain = firstBytes("\r", "\n", d.delimiter, d.escape)
	d.stopsPlain['\t'] = d.stopsPlain['\t'] || d.runs
	d.stopsQuoted = firstBytes("\r", "\n", d.quote, d.escape)
	if d.padded {
		d.stopsPlain[0], d.stopsPlain[endOfFile], d.stopsQuoted[0] = true, true, true
	}
	return d, nil
}

func checkCharacter(setting, text string) error {
	if utf8.RuneCountInString(text) <= 1 && text != "\r" && text != "\n" && utf8.ValidString(text) {
		return nil
	}
	problem := table.Errorf(table.BadSetting, "the %s must be one character other than a line end, not %q", setting, text)
	problem.Setting = setting
	return problem
}

func firstBytes(texts ...string) (set [256]bool) {
	for _, text := range texts {
		if text != "" {
			set[text[0]] = true
		}
	}
	return set
}

// regular reports whether the fast lanes understand the dialect.
func (d *Dialect) regular() bool {
	return len(d.delimiter) <= 1 && len(d.quote) <= 1 && d.lineEnd == "" && !d.trimStart && !d.border && d.cuts == nil &&
		(d.escape == "" || d.escape != d.quote)
}

// markByte is a character's first byte. For none it is a byte that UTF-8 never
// holds, which is safe because the fast lanes see only valid text.
func markByte(character string) byte {
	if character == "" {
		return 0xFF
	}
	return character[0]
}
