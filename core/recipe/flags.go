package recipe

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Flags returns the command's arguments for the Recipe, one word each and not
// quoted for a shell. It is complete if they give the same Recipe back, which
// they cannot for one with a Converter. Inferred binds nothing and is left out.
func (r Recipe) Flags() (args []string, complete bool) {
	var again Recipe
	complete = true
	for _, setting := range settings() {
		for _, value := range setting.spell(&r) {
			switch flag := "--" + setting.Flag; {
			case !setting.Switch:
				args = append(args, flag, value)
			case value == "true":
				args = append(args, flag)
			default:
				args = append(args, flag+"="+value)
			}
			complete = again.Set(setting.Flag, value) == nil && complete
		}
	}
	r.Inferred = nil
	return args, complete && bytes.Equal(again.JSON(), r.JSON())
}

// spell returns the values for which Set would fill the field as it is in r.
func (s Setting) spell(r *Recipe) (values []string) {
	field := reflect.ValueOf(s.field(r)).Elem()
	if field.IsZero() {
		return nil
	}
	switch value := reflect.Indirect(field).Interface().(type) {
	case string:
		if s.Placeholder == character {
			value = spellCharacter(value)
		}
		return []string{value}
	case bool:
		return []string{strconv.FormatBool(value)}
	case int, int64:
		return []string{strconv.FormatInt(reflect.Indirect(field).Int(), 10)}
	case []string:
		for _, item := range value {
			values = append(values, quoteName(item, ","))
		}
		return []string{strings.Join(values, ",")}
	case []TypedName:
		for _, column := range value {
			values = append(values, quoteName(column.Name, ",:;*[]'")+":"+column.Type)
		}
		return []string{strings.Join(values, ",")}
	case []Derived:
		for _, column := range value {
			values = append(values, quoteName(column.Name, "=")+"="+column.Expression)
		}
	case map[string]string:
		return spellPairs("", value)
	case map[string]map[string]string:
		for _, file := range slices.Sorted(maps.Keys(value)) {
			values = append(values, spellPairs(quoteName(file, ":")+":", value[file])...)
		}
	}
	return values
}

func spellPairs(prefix string, pairs map[string]string) (values []string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		values = append(values, prefix+quoteName(name, "=")+"="+pairs[name])
	}
	return values
}

func spellCharacter(text string) string {
	for _, named := range characterNames {
		if named.text == text && strings.TrimSpace(text) == "" {
			return named.name
		}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strings.Trim(strconv.Quote(text), `"`)
	}
	return text
}

func quoteName(name, special string) string {
	if name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, special+"\"\r\n") {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
