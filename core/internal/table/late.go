package table

import (
	"encoding/json/v2"
	"strings"
)

// Late is a column that a record brought. It travels as a text among NewNames,
// which for most is just its name.
type Late struct {
	// Path is the keys that lead to it.
	Path []string `json:"path"`
	// Step is zero for a reader's column. For one of the elements of an array, it
	// counts the step that took the array apart, and Of names the array's column.
	Step int    `json:"step,omitzero"`
	Of   string `json:"of,omitzero"`
}

// lateMark starts the text of a Late that its name does not describe.
const lateMark = "\x00"

// Name is the column's name.
func (l Late) Name() string { return strings.Join(l.Path, ".") }

// Encode returns the text for NewNames.
func (l Late) Encode() string {
	name := l.Name()
	if l.Step == 0 && strings.Count(name, ".") == len(l.Path)-1 && !strings.HasPrefix(name, lateMark) {
		return name
	}
	text, _ := json.Marshal(l) // fails only on invalid UTF-8, which no key has
	return lateMark + string(text)
}

// DecodeLate undoes Encode.
func DecodeLate(text string) (l Late) {
	if encoded, marked := strings.CutPrefix(text, lateMark); marked && json.Unmarshal([]byte(encoded), &l) == nil {
		return l
	}
	return Late{Path: strings.Split(text, ".")}
}
