package table

import (
	"strings"
	"unicode"
)

// NameKey returns the same text for all names that are equal but for case, spaces and underscores.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}

// NameIndex finds a column by its name: exactly, or else by its NameKey, if
// only one column has that.
type NameIndex struct {
	names        []string
	exact, loose map[string]int
}

// NewNameIndex indexes names, when one is first looked up.
func NewNameIndex(names []string) *NameIndex { return &NameIndex{names: names} }

// Find returns the column's index, or -1.
func (x *NameIndex) Find(name string) int {
	if x.exact == nil {
		x.exact, x.loose = make(map[string]int, len(x.names)), make(map[string]int, len(x.names))
		for i, name := range x.names {
			key := NameKey(name)
			if _, taken := x.loose[key]; taken {
				x.exact[name], x.loose[key] = i, -1
			} else {
				x.exact[name], x.loose[key] = i, i
			}
		}
	}
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.loose[NameKey(name)]; ok {
		return i
	}
	return -1
}

// Need is Find for a setting that must name a column.
func (x *NameIndex) Need(setting, name string) (int, error) {
	if i := x.Find(name); i >= 0 {
		return i, nil
	}
	problem := Unknown("column", name, x.names)
	problem.Setting = setting
	return -1, problem
}

// Unknown reports a word that is not among the valid ones, with the nearest of
// them or else a list. What names the word's role, such as "setting".
func Unknown(what, word string, valid []string) *Problem {
	const mostListed = 20
	word = Excerpt([]byte(word))
	problem := Errorf(BadSetting, "unknown %s %q", what, word)
	problem.Value = word
	if nearest := Nearest(word, valid); nearest != "" {
		problem.Remedy = `did you mean "` + nearest + `"?`
	} else if len(valid) > 0 && len(valid) <= mostListed {
		problem.Remedy = "use one of " + strings.Join(valid, ", ")
	}
	return problem
}
