package host

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rowmill/core"
	"rowmill/core/internal/engine"
	"rowmill/core/internal/format/names"
	"rowmill/core/internal/format/series"
	"rowmill/core/recipe"
)

var update = flag.Bool("update", false, "rewrite the TypeScript types")

const generatedPath = "../../wasm/client/generated.ts"

// crossing are the types that cross to JavaScript, with all that they hold.
var crossing = []any{
	core.Report{}, core.Inspection{}, core.Previewed{}, core.Progress{}, core.Resources{},
	Catalog{}, Configured{}, engine.Lines{}, engine.PreviewRequest{}, engine.ChartRequest{}, engine.Charted{}, series.Description{},
}

// renamed are the types whose Go names mean something else in TypeScript.
var renamed = map[reflect.Type]string{
	reflect.TypeFor[core.Format]():   "FormatInfo",
	reflect.TypeFor[recipe.Input]():  "InputSettings",
	reflect.TypeFor[recipe.Output](): "OutputSettings",
	reflect.TypeFor[recipe.TsFile](): "TsFileSettings",
}

// declarations collects the interfaces of structs, by name.
type declarations struct {
	*testing.T
	text  map[string]string
	types map[string]reflect.Type
}

func (d declarations) typeOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return d.typeOf(t.Elem())
	case reflect.Slice, reflect.Array:
		switch item := t.Elem(); {
		case item.Kind() == reflect.Uint8:
			return "unknown"
		case item.Kind() == reflect.Pointer && item.Elem().Kind() != reflect.Struct:
			return "(" + d.typeOf(item) + " | null)[]"
		default:
			return d.typeOf(item) + "[]"
		}
	case reflect.Map:
		return "Record<string, " + d.typeOf(t.Elem()) + ">"
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Interface:
		return "unknown"
	case reflect.Struct:
		return d.declare(t)
	}
	return "number"
}

func (d declarations) declare(t reflect.Type) string {
	name := t.Name()
	if renamed[t] != "" {
		name = renamed[t]
	}
	if other := d.types[name]; other == t {
		return name
	} else if other != nil {
		d.Fatalf("%v and %v would both be %s; rename one", other, t, name)
	}
	d.types[name] = t
	d.text[name] = "export interface " + name + " {\n" + d.fields(t) + "}\n"
	return name
}

func (d declarations) fields(t reflect.Type) (text string) {
	for field := range t.Fields() {
		options := strings.Split(field.Tag.Get("json"), ",")
		name := options[0]
		switch {
		case name == "-" || !field.IsExported():
			continue
		case field.Anonymous && name == "":
			text += d.fields(field.Type)
			continue
		case name == "":
			name = field.Name
		}
		// Callers may leave out any field of what they send.
		if slices.Contains(options, "omitzero") || strings.HasSuffix(t.Name(), "Request") || t == reflect.TypeFor[recipe.Recipe]() {
			name += "?"
		}
		kind := d.typeOf(field.Type)
		switch takes := field.Tag.Get("takes"); {
		case slices.Contains(options[1:], "string"):
			kind = "string"
		case takes == "OUTPUT-FORMAT":
			kind = "Format"
		case kind == "string" && strings.Contains(takes, "|"):
			kind = union(strings.Split(takes, "|"))
		}
		if help := field.Tag.Get("help"); help != "" {
			text += "  /** " + strings.ReplaceAll(help, "*/", "* /") + " */\n"
		}
		text += fmt.Sprintf("  %s: %s;\n", name, kind)
	}
	return text
}

func union(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return strings.Join(quoted, " | ")
}

func TestTypeScriptTypesAreCurrent(t *testing.T) {
	d := declarations{t, map[string]string{}, map[string]reflect.Type{}}
	for _, value := range crossing {
		d.typeOf(reflect.TypeOf(value))
	}
	formats, err := json.Marshal(core.Formats(), jsontext.WithIndent("  "))
	if err != nil {
		t.Fatal(err)
	}
	want := "// The engine's types and formats. This file is written by: go test ./core/host -update\n\n" +
		"/** The name of an output format. */\nexport type Format = " + union(names.Outputs) + ";\n"
	for _, name := range slices.Sorted(maps.Keys(d.text)) {
		want += "\n" + d.text[name]
	}
	want += "\nexport const formats: readonly FormatInfo[] = " + string(formats) + ";\n"
	if *update {
		if err := os.WriteFile(generatedPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(generatedPath); string(got) != want {
		t.Errorf("%s is out of date; run go test ./core/host -update", generatedPath)
	}
}
