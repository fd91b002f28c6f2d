package recipe

import (
	"encoding/csv"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// Set gives a setting the value that a flag, a query parameter or the answer
// to a Question spells. A setting that Repeats is extended; any other is
// replaced. After an error r is as it was.
func (r *Recipe) Set(flag, value string) error {
	all := settings()
	i := slices.IndexFunc(all, func(s Setting) bool { return s.Flag == flag })
	if i < 0 {
		flags := make([]string, len(all))
		for i, setting := range all {
			flags[i] = setting.Flag
		}
		return Unknown("setting", flag, flags)
	}
	setting := all[i]
	var given Recipe
	if err := setting.read(&given, value); err != nil {
		return setting.blame(err)
	}
	if err := setting.check(&given); err != nil {
		return err
	}
	into, from := reflect.ValueOf(setting.field(r)).Elem(), reflect.ValueOf(setting.field(&given)).Elem()
	switch {
	case into.Kind() == reflect.Map:
		merge(into, from)
	case setting.Repeats && from.Len() > 0:
		into.Set(reflect.AppendSlice(into.Slice3(0, into.Len(), into.Len()), from))
	default:
		into.Set(from)
	}
	return nil
}

// read fills the setting's field in an empty Recipe.
func (s Setting) read(r *Recipe, value string) (err error) {
	if !utf8.ValidString(value) {
		return isNot(value, "UTF-8 text")
	}
	switch field := s.field(r).(type) {
	case *string:
		*field, err = s.readWord(value)
	case **string:
		*field = new(Character(value))
	case **bool:
		*field = new(bool)
		**field, err = readSwitch(value)
	case **int:
		*field = new(int)
		**field, err = readCount[int](value)
	case *int:
		*field, err = readCount[int](value)
	case *int64:
		*field, err = readCount[int64](value)
	case *[]string:
		*field, err = readList(value)
	case *[]TypedName:
		var spec SchemaSpec
		spec, err = ParseSchemaSpec(value)
		*field = spec.TypedNames()
	case *[]Derived:
		name, expression, ok := cutName(value, "=")
		if !ok {
			return isNot(value, s.Placeholder)
		}
		*field = []Derived{{Name: name, Expression: expression}}
	case *map[string]string:
		name, text, ok := cutName(value, "=")
		if !ok {
			return isNot(value, s.Placeholder)
		}
		*field = map[string]string{name: text}
	case *map[string]map[string]string:
		file, rest, _ := cutName(value, ":")
		column, key, ok := cutName(rest, "=")
		if !ok {
			return isNot(value, s.Placeholder)
		}
		*field = map[string]map[string]string{file: {column: key}}
	}
	return err
}

func isNot(value, want string) *table.Problem {
	value = table.Excerpt([]byte(value))
	problem := table.Errorf(table.BadSetting, "%q is not %s", value, want)
	problem.Value = value
	return problem
}

func (s Setting) readWord(value string) (string, error) {
	if s.Placeholder == character {
		if Character(value) == "" {
			return "", isNot(value, "one character")
		}
		return Character(value), nil
	}
	if s.Choices == nil {
		return value, nil
	}
	if lower := strings.ToLower(value); slices.Contains(s.Choices, lower) {
		return lower, nil
	}
	return "", Unknown("value", value, s.Choices)
}

// characterNames are words for characters that are awkward in a shell or a
// query. Flags writes the first name of those that cannot be seen.
var characterNames = []struct{ name, text string }{
	{"none", ""}, {"tab", "\t"}, {`\t`, "\t"}, {"space", " "}, {"comma", ","}, {"semicolon", ";"},
	{"pipe", "|"}, {"colon", ":"}, {"backslash", `\`}, {"double-quote", `"`}, {"single-quote", "'"},
}

// Character returns the character that a name such as "tab", or an escape such
// as \u001f, stands for: "" for "none". Any other text is returned as it is.
func Character(text string) string {
	for _, named := range characterNames {
		if strings.EqualFold(text, named.name) {
			return named.text
		}
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil && rest == "" {
		return string(r)
	}
	if unquoted, err := strconv.Unquote(`"` + text + `"`); err == nil && strings.ContainsFunc(unquoted, unicode.IsControl) {
		return unquoted
	}
	return text
}

func readSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "", "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, isNot(value, "true or false")
}

func readCount[T int | int64](value string) (T, error) {
	n, err := strconv.ParseInt(value, 10, reflect.TypeFor[T]().Bits())
	if err != nil {
		return 0, isNot(value, "a whole number")
	}
	return T(n), nil
}

// readList reads one CSV record. An empty text is an empty list, not nil.
func readList(value string) ([]string, error) {
	if strings.TrimSpace(value) == "" {
		return []string{}, nil
	}
	reader := csv.NewReader(strings.NewReader(value))
	reader.TrimLeadingSpace = true
	records, err := reader.ReadAll()
	if err != nil || len(records) != 1 {
		problem := isNot(value, "a list with commas between")
		problem.Remedy = `put an item that holds a comma, quote or line break in quotes, and double its own: "a,""b"""`
		return nil, problem
	}
	return records[0], nil
}

// cutName splits text after a name, which is in CSV's quotes if it holds the
// separator. Without a name or a separator, the results are empty.
func cutName(text, separator string) (name, rest string, ok bool) {
	if name, rest, ok = cutQuoted(strings.TrimLeft(text, " \t\r\n")); ok && strings.HasPrefix(rest, separator) {
		return name, rest[len(separator):], true
	}
	name, rest, ok = strings.Cut(text, separator)
	name = strings.TrimSpace(name)
	if !ok || name == "" {
		return "", "", false
	}
	return name, rest, true
}

func cutQuoted(text string) (inside, rest string, ok bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", "", false
	}
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i:], `""`) {
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
		}
		i++
	}
	return "", "", false
}
