package jsonrows

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"rowmill/core/internal/table"
)

const getWhole = "get a whole copy of the file"

func locate(data []byte, at int, problem *table.Problem) error {
	problem.Line = 1 + int64(table.CountLines(data[:at]))
	return problem
}

// badData makes a Problem whose Value is the start of the first line of text.
func badData(text []byte, message, remedy string) *table.Problem {
	text = text[:min(len(text), quotedRoom)]
	return &table.Problem{Kind: table.BadData, Value: table.Excerpt(text[:lineEnd(text, 0)]), Message: message, Remedy: remedy}
}

// badSyntax words an error of jsontext, which is at the start of rest.
func badSyntax(err *jsontext.SyntacticError, rest []byte) *table.Problem {
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return repeatedKey(err.JSONPointer.LastToken())
	case peek(rest, 0) >= 0x80 && strings.Contains(err.Err.Error(), "UTF-8"):
		return badData(rest, "the record has bytes that are not valid in its encoding", "mend them, or name the right encoding")
	}
	return badData(rest, "the JSON is not valid: "+err.Err.Error(), "mend the record")
}

func repeatedKey(key string) *table.Problem {
	problem := badData(nil, "the key "+quote(key)+" is repeated", "rename or remove one")
	problem.Value = table.Excerpt([]byte(key))
	return problem
}

func cutShort() *table.Problem {
	return badData(nil, "the JSON record is cut short", "complete it or remove it")
}

func unclosed() *table.Problem {
	return badData(nil, "the input ends before the JSON array's closing ]", getWhole)
}

func nameClash(name string) *table.Problem {
	problem := badData(nil, "two keys flatten to one name", "rename one")
	problem.Field = table.Excerpt([]byte(name))
	return problem
}

func wrongKind(first, opener byte) *table.Problem {
	return badData(nil, fmt.Sprintf("the record is %s, not %s", kindName(first), kindName(opener)), "make it like the others, or remove it")
}

func kindName(first byte) string {
	switch first {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 'n':
		return "null"
	case 't', 'f':
		return "a boolean"
	}
	return "a number"
}

func pastLimit(message, remedy string) *table.Problem {
	return &table.Problem{Kind: table.Limit, Message: message, Remedy: remedy}
}

func tooDeep() *table.Problem {
	return pastLimit(fmt.Sprintf("the JSON is nested more than %d deep", table.MaxNesting), "make it flatter")
}

func tooManyColumns() *table.Problem {
	return pastLimit(fmt.Sprintf("the records have more than %d different keys", table.MaxColumns), "make values of the keys that hold data, such as ids")
}

func namesTooLong() *table.Problem {
	return pastLimit(fmt.Sprintf("the dotted names of the keys take more than %d MB", table.MaxRecordBytes>>20), "shorten the keys, or make the records flatter")
}

// whichKey asks which of some arrays holds the records.
func whichKey(keys []string) *table.Problem {
	problem := &table.Problem{
		Kind: table.Question, Setting: keySetting,
		Message: "it is not clear where the JSON object's records are",
		Remedy:  fmt.Sprintf("set %s to %s, or to %q for the object as one row", keySetting, list(keys, " or "), wholeObject),
	}
	for _, key := range keys[:min(len(keys), mostListed)] {
		problem.Choices = append(problem.Choices, table.Choice{Value: key, Label: "a row for each item of " + quote(key)})
	}
	problem.Choices = append(problem.Choices, table.Choice{Value: wholeObject, Label: "the whole object as one row"})
	return problem
}

const mostListed = 20

func quote(key string) string { return strconv.Quote(table.Excerpt([]byte(key))) }

// list quotes the first few keys.
func list(keys []string, separator string) string {
	var quoted []string
	for _, key := range keys[:min(len(keys), mostListed)] {
		quoted = append(quoted, quote(key))
	}
	if len(keys) > mostListed {
		quoted = append(quoted, fmt.Sprintf("%d more", len(keys)-mostListed))
	}
	return strings.Join(quoted, separator)
}
