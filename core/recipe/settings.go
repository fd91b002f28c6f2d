package recipe

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"rowmill/core/internal/format/names"
	"rowmill/core/internal/table"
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

// formatLists are the placeholders that stand for the registered formats. A
// program without the engine has none, and leaves those settings unchecked.
var formatLists = map[string]*[]string{"INPUT-FORMAT": &names.Inputs, "OUTPUT-FORMAT": &names.Outputs}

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
	if list := formatLists[setting.Placeholder]; list != nil && len(*list) > 0 {
		setting.Placeholder = strings.Join(*list, "|")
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
	return table.Unknown(what, word, valid)
}

// SameName reports whether two names are equal but for case, spaces and underscores.
func SameName(a, b string) bool { return table.NameKey(a) == table.NameKey(b) }
