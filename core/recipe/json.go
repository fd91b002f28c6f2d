package recipe

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"reflect"
	"strings"

	"rowmill/core/internal/table"
)

// JSON returns the Recipe as indented JSON of the current Version.
func (r Recipe) JSON() []byte {
	r.Version = Version
	// Marshal fails only for invalid UTF-8 and for kinds that a Recipe lacks.
	text, _ := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return append(text, '\n')
}

// Parse reads and validates a Recipe of this Version or an earlier one. A text
// with no version is of this one.
func Parse(text []byte) (Recipe, error) {
	if len(text) > table.MaxConfigBytes {
		return Recipe{}, table.Errorf(table.Limit, "a Recipe has at most %d MiB", table.MaxConfigBytes>>20)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// A newer Recipe has fields that we lack: its version is the cause to name.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return Recipe{}, JSONProblem(text, err)
	}
	if err := checkVersion(head.Version); err != nil {
		return Recipe{}, problemAt(text, offsetOf(text, "version"), err)
	}
	var r Recipe
	if err := json.Unmarshal(text, &r, json.RejectUnknownMembers(true)); err != nil {
		return Recipe{}, JSONProblem(text, err)
	}
	if path, err := r.validate(); err != nil {
		return Recipe{}, problemAt(text, offsetOf(text, path), err)
	}
	r.Version = Version
	return r, nil
}

// JSONProblem words an error from decoding text as JSON, and gives its line.
func JSONProblem(text []byte, err error) *table.Problem {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return problemAt(text, syntax.ByteOffset, table.Errorf(table.BadSetting, "not valid JSON: %w", syntax.Err))
	}
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok || misfit.GoType == nil {
		return table.AsProblem(err, table.BadSetting)
	}
	name := misfit.JSONPointer.LastToken()
	if !errors.Is(err, json.ErrUnknownName) {
		where := strings.ReplaceAll(strings.TrimPrefix(string(misfit.JSONPointer), "/"), "/", ".")
		if where == "" {
			where = "the whole text"
		}
		return problemAt(text, misfit.ByteOffset, table.Errorf(table.BadSetting, "%s must be a JSON %s", where, jsonType(misfit.GoType)))
	}
	var valid []string
	for field := range misfit.GoType.Fields() {
		if jsonName(field) != "-" {
			valid = append(valid, jsonName(field))
		}
	}
	problem := Unknown("field", name, valid)
	for _, setting := range settings() {
		if setting.Flag == name {
			problem.Remedy = `did you mean "` + setting.Path + `"?`
		}
	}
	return problemAt(text, misfit.ByteOffset, problem)
}

// jsonType returns JSON Schema's name for a Go type.
func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return jsonType(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice:
		return "array"
	case reflect.Struct, reflect.Map:
		return "object"
	}
	return "integer"
}

func problemAt(text []byte, offset int64, err error) *table.Problem {
	problem := table.AsProblem(err, table.BadSetting)
	problem.Line = 1 + int64(bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")))
	return problem
}

// offsetOf finds a dotted path of keys in valid JSON.
func offsetOf(text []byte, path string) int64 {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	for key := range strings.SplitSeq(path, ".") {
		_, err := decoder.ReadToken() // opens the object
		for err == nil {
			var name jsontext.Token
			if name, err = decoder.ReadToken(); err != nil || name.String() == key {
				break
			}
			err = decoder.SkipValue()
		}
	}
	return decoder.InputOffset()
}
