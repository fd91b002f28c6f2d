package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind says whose fault a Problem is.
type Kind string

// The kinds of Problem.
const (
	BadData    Kind = "data"     // the input is damaged or does not fit
	BadSetting Kind = "setting"  // a flag, Recipe or configuration is wrong
	Question   Kind = "question" // the input is ambiguous; a Choice settles it
	Limit      Kind = "limit"    // the input is past a stated limit
	IO         Kind = "io"       // reading or writing failed
	Cancelled  Kind = "cancelled"
	Bug        Kind = "bug" // the engine failed
)

// Problem is a fault with its place, its value and the way out.
type Problem struct {
	Kind    Kind   `json:"kind" takes:"data|setting|question|limit|io|cancelled|bug"`
	File    string `json:"file,omitzero"`
	Line    int64  `json:"line,omitzero"`   // from 1
	Column  int    `json:"column,omitzero"` // from 1: fields in data, characters in a configuration or expression
	Field   string `json:"field,omitzero"`  // the column's name
	Value   string `json:"value,omitzero"`  // cut by Excerpt
	Message string `json:"message"`         // complete without Value and Field
	Remedy  string `json:"remedy,omitzero"`
	// Setting is the flag, without dashes, that is wrong or that takes a Choice.
	Setting string   `json:"setting,omitzero"`
	Choices []Choice `json:"choices,omitzero"`
	Err     error    `json:"-"`
}

// ThisLine stands, in the Message of a Fault, for its line's number in the input.
const ThisLine = "\x00line"

// Choice is one answer to a Question.
type Choice struct {
	Value string `json:"value"` // for the Problem's Setting
	Label string `json:"label"` // what the data then means
}

func (p *Problem) Error() string {
	var place []string
	if p.File != "" {
		place = append(place, p.File)
	}
	if p.Line > 0 {
		line := strconv.FormatInt(p.Line, 10)
		if p.File == "" {
			line = "line " + line
		}
		place = append(place, line)
		if p.Column > 0 {
			place = append(place, strconv.Itoa(p.Column))
		}
	}
	text := p.Message
	if len(place) > 0 {
		text = strings.Join(place, ":") + ": " + text
	}
	if p.Field != "" {
		text += fmt.Sprintf(" (column %q)", p.Field)
	}
	if p.Remedy != "" {
		text += "; " + p.Remedy
	}
	return text
}

func (p *Problem) Unwrap() error { return p.Err }

// Errorf makes a Problem that has only a message.
func Errorf(kind Kind, format string, args ...any) *Problem {
	err := fmt.Errorf(format, args...)
	return &Problem{Kind: kind, Message: err.Error(), Err: errors.Unwrap(err)}
}

// AsProblem returns the Problem in err, or else wraps err as one of a kind.
func AsProblem(err error, kind Kind) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return &Problem{Kind: kind, Message: err.Error(), Err: err}
}

// Excerpt makes a value short and valid enough to show in a message.
func Excerpt(value []byte) string {
	const most = 120
	if len(value) <= most {
		return strings.ToValidUTF8(string(value), "?")
	}
	end := most
	for end > 0 && !utf8.RuneStart(value[end]) {
		end--
	}
	return Excerpt(value[:end]) + "…"
}

// Guess is something that inspection decided, in plain words.
type Guess struct {
	Setting string `json:"setting"` // the flag, without dashes, that overrides it
	Text    string `json:"text"`
}
