package jsonrows

import (
	"errors"
	"fmt"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

const (
	keySetting = "records-key"
	// wholeObject is the records key which says that the top objects are the records.
	wholeObject = "."
	// valueColumn and placePrefix name the columns of records that have no keys.
	valueColumn = "value"
	placePrefix = "column_"
	// patience is how much of a first value is read to see whether another follows.
	patience = 4 << 20
)

// ErrShort says that more of the input is needed.
var ErrShort = format.ErrShort

// Shape says where an input's records are, and how they look.
type Shape struct {
	// Start is the offset of the first record.
	Start int `json:"start"`
	// Array says that the records are the elements of an array, not a sequence.
	Array bool `json:"array,omitzero"`
	// Path is the keys that lead to the array, and Key their dotted name.
	Path []string `json:"path,omitzero"`
	Key  string   `json:"key,omitzero"`
	// Labels are values of the object around the array, for the first columns of every record.
	Labels []string `json:"labels,omitzero"`
	// Guessed makes a Question of another array of records after this one.
	Guessed bool `json:"guessed,omitzero"`
	// Opener is { or [, or zero if each record is one value.
	Opener byte `json:"opener,omitzero"`

	// Pretty says that the first record takes several lines.
	Pretty bool `json:"pretty,omitzero"`
	// Margin is the line end and indent before a record that starts a line.
	Margin string `json:"margin,omitzero"`
	// Lead is the bytes that the first records all start with, up to a colon.
	Lead []byte `json:"lead,omitzero"`
	// Longest is the length of the longest of the first records.
	Longest int `json:"longest,omitzero"`
}

// Inspect finds the records of the input that starts with head. recordsKey, if
// set, is the dotted key of their array, or "." if the top objects are the
// records. The error is ErrShort if it needs a longer head, or else a Problem.
func Inspect(head []byte, whole bool, recordsKey string) (Shape, []table.Guess, error) {
	in := inspector{head: head, whole: whole}
	shape, err := in.find(recordsKey)
	if err == nil {
		err = in.sample(&shape)
	}
	if errors.Is(err, ErrShort) && len(head) > table.MaxRecordBytes {
		err = pastLimit(fmt.Sprintf("no JSON record is found in the first %d MB", table.MaxRecordBytes>>20), "save the records as an array or as JSON Lines")
	}
	if err != nil {
		return Shape{}, nil, err
	}
	return shape, in.guesses, nil
}

type inspector struct {
	head    []byte
	whole   bool
	kept    []string // keys beside the records that are not left out
	guesses []table.Guess
}

func (in *inspector) guess(setting, format string, args ...any) {
	in.guesses = append(in.guesses, table.Guess{Setting: setting, Text: fmt.Sprintf(format, args...)})
}

// ends reports whether the head, but not the input, ends by an offset.
func (in *inspector) ends(at int) bool { return !in.whole && at >= len(in.head) }

func (in *inspector) arrayAt(start int) Shape {
	return Shape{Start: skipSpace(in.head, start+1), Array: true}
}

// find tells a sequence from an array, and finds the array.
func (in *inspector) find(recordsKey string) (Shape, error) {
	head := in.head
	start := skipSpace(head, 0)
	sequence := Shape{Start: start}
	named := recordsKey != "" && recordsKey != wholeObject
	switch first := peek(head, start); {
	case in.ends(start):
		return sequence, ErrShort
	case first == '{' && named:
		return in.findNamed(start, recordsKey)
	case first == '{' && recordsKey == "":
		return in.findUnaided(start)
	case named:
		return sequence, noSuchKey(recordsKey, nil)
	case first != '[':
		return sequence, nil
	}
	array := in.arrayAt(start)
	if peek(head, array.Start) == '{' {
		return array, nil
	}
	// An array that another follows is a row itself.
	e := skim(head, start)
	next := skipSpace(head, e.end)
	if in.ends(next) && len(head) < patience {
		return array, ErrShort
	}
	if e.closed && peek(head, next) == '[' {
		return sequence, nil
	}
	return array, nil
}

func (in *inspector) findNamed(start int, key string) (Shape, error) {
	o := outlineOf(in.head, start)
	at := slices.IndexFunc(o.members, func(m member) bool { return m.array && m.key() == key })
	switch {
	case o.short(in.head) && !in.whole && (at < 0 || len(in.head) < patience):
		return Shape{}, ErrShort
	case at < 0:
		return Shape{}, noSuchKey(key, o.keys(func(m member) bool { return m.array }))
	}
	return in.wrapped(o, o.members[at]), nil
}

func (in *inspector) findUnaided(start int) (Shape, error) {
	head, sequence := in.head, Shape{Start: start}
	o := outlineOf(head, start)
	next := skipComma(head, o.end)
	tables := o.tables()
	switch {
	case o.closed && next < len(head) && (head[next] == '{' || lineEnd(head, start) >= o.end && lineEnd(head, start) < next),
		!o.closed && linesFollow(head, start, in.whole):
		return sequence, nil
	case in.ends(next) && len(tables) == 0,
		len(head) < patience && (in.ends(next) || !o.closed && !in.whole && len(tables) > 0):
		return sequence, ErrShort
	}
	at := slices.IndexFunc(o.members, func(m member) bool { return m.item == '{' })
	switch {
	case len(o.members) == 1 && o.members[0].array && o.closed:
		at = 0
	case len(tables) == 0:
		if o.closed && next == len(head) {
			in.guess(keySetting, "The JSON is one object, read as one row.")
		}
		return sequence, nil
	case len(tables) > 1 || at < 0:
		return sequence, whichKey(tables)
	}
	shape := in.wrapped(o, o.members[at])
	shape.Guessed = true
	return shape, nil
}

// wrapped describes the array of one member, and says what is left out.
func (in *inspector) wrapped(o *outline, records member) Shape {
	shape := in.arrayAt(records.start)
	shape.Path, shape.Key = records.path, records.key()
	text := "The records are under the key " + quote(shape.Key) + "."
	if others := o.keys(func(m member) bool { return m.start != records.start && !slices.Contains(in.kept, m.key()) }); len(others) > 0 {
		text += " Left out: " + list(others, ", ") + "."
	}
	if !o.closed {
		text += " Any keys after the records are left out."
	}
	in.guess(keySetting, "%s", text)
	return shape
}

func noSuchKey(key string, arrays []string) *table.Problem {
	problem := &table.Problem{
		Kind: table.BadSetting, Setting: keySetting, Value: table.Excerpt([]byte(key)),
		Message: "the JSON has no array under the key " + quote(key), Remedy: "leave " + keySetting + " unset",
	}
	if len(arrays) > 0 {
		problem.Remedy = "set " + keySetting + " to " + list(arrays, " or ")
	}
	return problem
}

// sample learns the kind and the look of records from the first few.
func (in *inspector) sample(shape *Shape) error {
	head := in.head
	if shape.Start == len(head) && in.whole && shape.Array {
		return locate(head, len(head), unclosed())
	}
	first := shape.Start
	for shape.Array && wordEnd(head, first, "null") > 0 {
		first = skipComma(head, first+len("null"))
	}
	switch c := peek(head, first); {
	case in.ends(first + len("null")):
		return ErrShort
	case c == '[':
		shape.Opener = c
		in.guess("", "The records are arrays, so the columns are named by their places.")
	case c == '{' || c == ']' || first == len(head) || !shape.Array && linesFollow(head, first, in.whole):
		shape.Opener = '{'
	default:
		in.guess("", "The records are single values, in a column named %q.", valueColumn)
	}
	shape.learn(head, first)
	return nil
}
