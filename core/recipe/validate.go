package recipe

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Validate checks each setting by itself. What depends on the input or on
// another package (names of columns, zones, encodings, expressions) is checked
// when a conversion starts.
func (r Recipe) Validate() error {
	_, err := r.validate()
	return err
}

// validate also returns the path of the faulty field in the Recipe's JSON.
func (r Recipe) validate() (path string, err error) {
	if err := checkVersion(r.Version); err != nil {
		return "version", err
	}
	for _, setting := range settings() {
		if err := setting.check(&r); err != nil {
			return setting.Path, err
		}
	}
	if r.Converter != nil {
		return "converter", r.Converter.validate()
	}
	return "", nil
}

func checkVersion(version int) error {
	if version >= 0 && version <= Version {
		return nil
	}
	problem := table.Errorf(table.BadSetting, "this Recipe has version %d, and this Rowmill reads up to version %d", version, Version)
	problem.Remedy = "use a newer Rowmill"
	return problem
}

func (s Setting) check(r *Recipe) error {
	field := reflect.ValueOf(s.field(r)).Elem()
	if field.IsZero() {
		return nil
	}
	field = reflect.Indirect(field)
	if kind := field.Kind(); (kind == reflect.Slice || kind == reflect.Map) && field.Len() > table.MaxColumns {
		return s.blame(table.Errorf(table.Limit, "more than %d items", table.MaxColumns))
	}
	switch value := field.Interface().(type) {
	case string:
		if s.Choices != nil && !slices.Contains(s.Choices, value) {
			return s.blame(Unknown("value", value, s.Choices))
		}
		if s.Flag == "out-delimiter" && value == `"` {
			return s.blame(table.Errorf(table.BadSetting, "the double quote is kept for quoting"))
		}
		if s.Flag == "delimiter" {
			return s.blame(CheckDelimiter(value))
		}
		if s.Placeholder == character {
			return s.blame(CheckCharacter(value))
		}
	case int, int64:
		if field.Int() < 0 {
			return s.blame(table.Errorf(table.BadSetting, "%d is below zero", value))
		}
		if s.Flag == "width" && field.Int() > table.MaxColumns {
			return s.blame(table.Errorf(table.Limit, "more than %d columns", table.MaxColumns))
		}
	case []string:
		if s.Flag == "comment" && slices.Contains(value, "") {
			return s.blame(table.Errorf(table.BadSetting, "an empty prefix would skip every line"))
		}
	case []Derived:
		return s.blame(checkDerived(value))
	case []TypedName:
		for _, column := range value {
			if err := checkType(column.Name, column.Type); err != nil {
				return s.blame(err)
			}
		}
	case map[string]string:
		if strings.HasSuffix(s.Placeholder, "=TYPE") {
			return s.blame(checkTypes(value))
		}
	case map[string]map[string]string:
		for _, file := range slices.Sorted(maps.Keys(value)) {
			if err := checkTypes(value[file]); err != nil {
				return s.blame(err)
			}
		}
	}
	return nil
}

// CheckCharacter refuses a text that cannot be a delimiter, quote or escape.
// The empty text, which turns one off, passes.
func CheckCharacter(text string) error {
	if utf8.RuneCountInString(text) > 1 || !utf8.ValidString(text) {
		return isNot(text, "one character")
	}
	if text == "\n" || text == "\r" {
		return table.Errorf(table.BadSetting, "%q ends a line, so it can have no other use", text)
	}
	return nil
}

// LongestDelimiter is how many characters an input's delimiter may have.
const LongestDelimiter = 8

// CheckDelimiter refuses a text that cannot separate an input's fields.
func CheckDelimiter(text string) error {
	if strings.ContainsFunc(text, unicode.IsLetter) { // more likely a misspelt name, such as "tabs"
		return CheckCharacter(text)
	}
	if utf8.RuneCountInString(text) > LongestDelimiter || !utf8.ValidString(text) {
		return isNot(text, fmt.Sprintf("at most %d characters", LongestDelimiter))
	}
	for _, r := range text {
		if err := CheckCharacter(string(r)); err != nil {
			return err
		}
	}
	return nil
}

func checkTypes(types map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if err := checkType(name, types[name]); err != nil {
			return err
		}
	}
	return nil
}

// CheckType refuses a type key that table/parse does not know.
func CheckType(key string) error { return checkType("", key) }

func checkType(name, key string) error {
	if _, err := parse.ParseSpec(key); err != nil {
		problem := table.AsProblem(err, table.BadSetting)
		problem.Field = name
		return problem
	}
	return nil
}

func checkDerived(columns []Derived) error {
	for _, column := range columns {
		if column.Name == "" {
			return table.Errorf(table.BadSetting, "the expression %q has no name", table.Excerpt([]byte(column.Expression)))
		}
		if slice := column.Slice; slice != nil && (min(slice.Start, slice.Width) < 0 || max(slice.Start, slice.Width) > table.MaxRecordBytes) {
			return table.Errorf(table.BadSetting, "the start and width of %q must be from 0 to %d", column.Name, table.MaxRecordBytes)
		}
	}
	return nil
}

func (c *Converter) validate() error {
	if err := checkDerived(slices.Concat(c.Fields, c.Outputs)); err != nil {
		return err
	}
	kinds := describe(reflect.TypeFor[Check]().Field(0)).Choices
	for _, check := range c.Checks {
		if !slices.Contains(kinds, check.Kind) {
			return Unknown("kind of check", check.Kind, kinds)
		}
	}
	for _, branch := range c.Branches {
		if len(branch.Converter.Branches) > 0 {
			return table.Errorf(table.BadSetting, "a branch cannot have branches of its own")
		}
		if err := (Recipe{Input: branch.Input, Converter: &branch.Converter}).Validate(); err != nil {
			return err
		}
	}
	return nil
}
