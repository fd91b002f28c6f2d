package recipe

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"rowmill/core/table"
)

// Setting describes a field of the Recipe that has a flag.
type Setting struct {
	Flag        string   `json:"flag"` // without dashes
	Help        string   `json:"help"`
	Placeholder string   `json:"placeholder,omitzero"` // stands for the value in help; empty for a Switch
	Choices     []string `json:"choices,omitzero"`
	Switch      bool     `json:"switch,omitzero"`  // true or false, and true when given no value
	Repeats     bool     `json:"repeats,omitzero"` // each Set adds to the last
	Path        string   `json:"path"`             // in the Recipe's JSON, such as input.delimiter

	index []int
}

// character is the placeholder of settings that take one character.
const character = "CHAR"

// Settings lists every setting, in the Recipe's order.
func Settings() []Setting { return clone(settings()) }

var settings = sync.OnceValue(func() []Setting { return settingsOf(reflect.TypeFor[Recipe](), nil, "") })

func settingsOf(section reflect.Type, index []int, prefix string) (all []Setting) {
	for field := range section.Fields() {
		at := slices.Concat(index, field.Index)
		if field.Tag.Get("flag") != "" {
			setting := describe(field)
			setting.Path, setting.index = prefix+jsonName(field), at
			all = append(all, setting)
		} else if field.Type.Kind() == reflect.Struct {
			all = append(all, settingsOf(field.Type, at, prefix+jsonName(field)+".")...)
		}
	}
	return all
}

func describe(field reflect.StructField) Setting {
	setting := Setting{
		Flag:        field.Tag.Get("flag"),
		Help:        field.Tag.Get("help"),
		Placeholder: field.Tag.Get("takes"),
		Switch:      field.Type == reflect.TypeFor[*bool](),
		Repeats:     field.Type.Kind() == reflect.Map || field.Type == reflect.TypeFor[[]Derived]() || field.Tag.Get("adds") != "",
	}
	if strings.Contains(setting.Placeholder, "|") {
		setting.Choices = strings.Split(setting.Placeholder, "|")
	}
	return setting
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// field returns a pointer to the setting's field in r.
func (s Setting) field(r *Recipe) any {
	return reflect.ValueOf(r).Elem().FieldByIndex(s.index).Addr().Interface()
}

// blame makes err a Problem with the setting's value.
func (s Setting) blame(err error) error {
	if err == nil {
		return nil
	}
	problem := table.AsProblem(err, table.BadSetting)
	problem.Setting = s.Flag
	problem.Message = s.Flag + ": " + problem.Message
	return problem
}

// Unknown reports a word that is not among the valid ones, with the nearest of
// them or else a list. What names the word's role, such as "setting".
func Unknown(what, word string, valid []string) *table.Problem {
	const mostListed = 20
	word = table.Excerpt([]byte(word))
	problem := table.Errorf(table.BadSetting, "unknown %s %q", what, word)
	problem.Value = word
	if nearest := table.Nearest(word, valid); nearest != "" {
		problem.Remedy = `did you mean "` + nearest + `"?`
	} else if len(valid) > 0 && len(valid) <= mostListed {
		problem.Remedy = "use one of " + strings.Join(valid, ", ")
	}
	return problem
}

// SameName reports whether two names are equal but for case, spaces and underscores.
func SameName(a, b string) bool { return NameKey(a) == NameKey(b) }

// NameKey returns the same text for all names that SameName holds equal.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}
