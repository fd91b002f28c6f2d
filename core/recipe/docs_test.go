package recipe

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated parts of docs/")

type object = map[string]any

// schemaOf returns the JSON Schema of a type, and adds its structs to defs.
func schemaOf(t reflect.Type, defs object) object {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), defs)
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(t.Elem(), defs)}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": schemaOf(t.Elem(), defs)}
	case reflect.Int, reflect.Int64:
		return object{"type": "integer", "minimum": 0}
	case reflect.Struct:
		if defs[t.Name()] == nil {
			properties := object{}
			defs[t.Name()] = object{"type": "object", "properties": properties, "additionalProperties": false}
			for field := range t.Fields() {
				if jsonName(field) != "-" {
					properties[jsonName(field)] = annotate(schemaOf(field.Type, defs), describe(field))
				}
			}
		}
		return object{"$ref": "#/$defs/" + t.Name()}
	}
	return object{"type": jsonType(t)}
}

func annotate(schema object, setting Setting) object {
	if setting.Help != "" {
		schema["description"] = fmt.Sprintf("%s (--%s).", setting.Help, setting.Flag)
	}
	if setting.Choices != nil {
		schema["enum"] = setting.Choices
	}
	if setting.Placeholder == character {
		schema["maxLength"] = 1
	}
	if setting.Flag == "delimiter" {
		schema["maxLength"] = LongestDelimiter
	}
	return schema
}

func checkGenerated(t *testing.T, path string, generate func(old string) string) {
	t.Helper()
	old, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := generate(string(old))
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if strings.ReplaceAll(string(old), "\r\n", "\n") != strings.ReplaceAll(want, "\r\n", "\n") {
		t.Errorf("%s is out of date; run go test ./core/recipe -update", path)
	}
}

func TestPublishedSchema(t *testing.T) {
	defs := object{}
	schema := schemaOf(reflect.TypeFor[Recipe](), defs)
	defs["Recipe"].(object)["properties"].(object)["version"].(object)["maximum"] = Version
	schema["$schema"], schema["title"], schema["$defs"] = "https://json-schema.org/draft/2020-12/schema", "Rowmill Recipe", defs
	text, err := json.Marshal(schema, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, "../../docs/recipe.schema.json", func(string) string { return string(text) + "\n" })
}

func TestPublishedSettings(t *testing.T) {
	rows := "| Flag | Field | Meaning |\n|---|---|---|\n"
	for _, setting := range Settings() {
		if setting.Help == "" || (setting.Placeholder == "") != setting.Switch {
			t.Errorf("--%s lacks its help or takes tag", setting.Flag)
		}
		usage := strings.TrimSpace("--" + setting.Flag + " " + strings.ReplaceAll(setting.Placeholder, "|", `\|`))
		if setting.Repeats {
			usage += " ..."
		}
		rows += fmt.Sprintf("| `%s` | `%s` | %s |\n", usage, setting.Path, setting.Help)
	}
	checkGenerated(t, "../../docs/recipe.md", func(old string) string {
		const mark = "<!-- The table is written by: go test ./core/recipe -update -->"
		prose, _, _ := strings.Cut(old, mark)
		return prose + mark + "\n\n" + rows
	})
}
