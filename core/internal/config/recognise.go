package config

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// pattern compiles on first use, to keep the engine's start quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A configuration is known by how it opens together with a mark further in:
// data may quote either one.
var (
	preamble = pattern(`^(\s|//[^\n]*|#[^\n]*|(?s:/\*.*?\*/))*`)

	xmlOpening = pattern(`^(FlatFileFeedConfig\s+)?<(\?xml|!--|!DOCTYPE|(\w+:)?(beans?|property)[\s>])`)
	feedMark   = pattern(`FlatFileFeedConfig\s*["']|<(\w+:)?property\s[^>]*name\s*=\s*["'](` + strings.Join(feedProperties, "|") + `)["']`)

	schemaOpening = pattern(`^(\w+[ \t]*=|(id|tag|csv|source)_columns\s)`)
	schemaMark    = pattern(`(?m)^[ \t]*((table_name|time_column|time_precision|has_header|null_format)[ \t]*=|(id|tag|csv|source)_columns(\s|$))`)

	javaOpening = pattern(`^(@\w+(\s|\()|(package|import) [\w.* ]+;|(public|private|protected|static|final|class|return|var|new)\s[^,(\t\n]*([({;]|\n)|ParserOverrides\w*[\s.]|\.\s*parserOverride)`)
	atotiMark   = pattern(`\.\s*parserOverrides?\s*\(|new\s+[\w.]*(ParserOverrides|C(sv|SV)ColumnParser)\s*[(<]`)

	hoconOpening  = pattern(`^(\{|include\s|[\w."-]+\s*(\{|[=:]|\+=))`)
	geoMesaMark   = pattern(`(?m)^[\s{]*"?geomesa"?[\s.{=:]+"?(converters|sfts)\b[\w."-]*\s*[{=:]`)
	converterMark = pattern(`(?ms)^\s*type\s*[=:]\s*"?(delimited-text|fixed-width|composite-converter|json\b).*\b(fields|converters)\s*[=:]`)

	includeOpening = pattern(`^include\s+((required|file|classpath|url)\(\s*)*"[^"\n]+"[\s)]*(\n|#|//|$)`)

	// recipeOpening is how Recipe.JSON begins, for one that is cut short or broken.
	recipeOpening   = pattern(`^\{\s*"version":\s*\d+,\s*"input":\s*\{\s*"format":\s*"(delimited|lines|json|tsfile)"`)
	settingsOpening = pattern(`^\{\s*"(version|input|schema|types|select|delimiter|headers|component)"`)
	specOpening     = pattern(`^\*?[^,:={\n]+:[ \t]*[A-Za-z]`)
)

// smallJSON is the size up to which JSON is parsed to see whether it is a configuration.
const smallJSON = 64 << 10

// Recognise tells a configuration from data, by the start of a file or by all
// of it. It takes a configuration with a fault for one, so that Translate can
// name the fault. The name only decides whether a lone line of typed names is a
// schema spec or the header of a table without rows.
func Recognise(name string, head []byte, whole bool) Kind {
	if len(head) > table.MaxConfigBytes {
		head, whole = head[:table.MaxConfigBytes], false
	}
	return recognise(newSource(name, head), whole)
}

func afterPreamble(text string) string { return text[len(preamble().FindString(text)):] }

func recognise(s source, whole bool) Kind {
	body := afterPreamble(s.text)
	switch {
	case xmlOpening().MatchString(body) && feedMark().MatchString(body):
		return FlatFileFeed
	case schemaOpening().MatchString(body) && len(schemaMark().FindAllStringIndex(body, 2)) == 2:
		return TsFileSchema
	case javaOpening().MatchString(body) && atotiMark().MatchString(body):
		return Atoti
	case whole && specOpening().MatchString(body) && !isTableName(s.name) && isSpec(body):
		return SchemaSpec
	case includeOpening().MatchString(body):
		return GeoMesa
	case !hoconOpening().MatchString(body):
		return ""
	}
	// Most of what comes this far is JSON data, which must not pay for a parse or a slow search.
	mayBeGeoMesa := slices.ContainsFunc([]string{"geomesa", delimitedText, fixedWidth, composite, "json-type"}, func(word string) bool {
		return strings.Contains(body, word)
	})
	if whole && (len(body) <= smallJSON || mayBeGeoMesa || settingsOpening().MatchString(body)) {
		if root, err := s.tree(); err == nil {
			return recogniseTree(root, s.text)
		}
	}
	if recipeOpening().MatchString(body) {
		return Recipe
	}
	if !mayBeGeoMesa {
		return ""
	}
	// In JSON, which may be data, only the first key counts.
	mark := geoMesaMark().FindStringIndex(body)
	if mark != nil && (mark[0] == 0 || body[0] != '{') || converterMark().MatchString(body) {
		return GeoMesa
	}
	return ""
}

func isTableName(name string) bool {
	_, extension := table.SplitName(name)
	return slices.Contains([]string{".csv", ".tsv", ".tab"}, strings.ToLower(extension))
}

func recogniseTree(root *hocon.Value, text string) Kind {
	switch {
	case isGeoMesa(root):
		return GeoMesa
	case isMonad(root):
		return Monad
	case isRecipe(root, text):
		return Recipe
	}
	return ""
}

// isRecipe is wary, since a record of data may have keys such as "input" and
// "version". A Recipe has a section with a setting of ours in it, or is valid
// and has both a version and something more.
func isRecipe(root *hocon.Value, text string) bool {
	var hasSection bool
	for _, setting := range recipe.Settings() {
		section, key, nested := strings.Cut(setting.Path, ".")
		hasSection = hasSection || nested && root.Get(section, key) != nil
	}
	if !allNear(root.Keys, recipeKeys()) {
		return false
	}
	versioned := root.Get("version").Is(hocon.Number)
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		return versioned && hasSection
	}
	typed := len(r.Types)+len(r.FileTypes)+len(r.Schema)+len(r.Computed) > 0
	return hasSection || typed || versioned && len(root.Keys) > 1
}

// recipeKeys returns the keys at the top of a Recipe.
func recipeKeys() []string {
	keys := []string{"version", "converter", "inferred"}
	for _, setting := range recipe.Settings() {
		section, _, _ := strings.Cut(setting.Path, ".")
		keys = append(keys, section)
	}
	return keys
}

// allNear reports whether each word is valid, or a slip for a valid one.
func allNear(words, valid []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return table.Nearest(word, valid) == "" })
}

// resemble finds the kind of a file that the user says is a configuration, so
// that it gets its own kind's message however faulty it is.
func resemble(s source) (Kind, error) {
	body := afterPreamble(s.text)
	switch {
	case strings.TrimSpace(s.text) == "":
		return "", s.line(0).Errorf("the configuration is empty")
	case strings.HasPrefix(body, "<"):
		return FlatFileFeed, nil
	case schemaMark().MatchString(body):
		return TsFileSchema, nil
	case atotiMark().MatchString(body):
		return Atoti, nil
	case strings.HasPrefix(body, "dlc:"):
		return "", fault(s.line(0), "give its separator, skipped lines and columns as the settings delimiter, skip-lines and names",
			"Atoti's YAML is not supported")
	case specOpening().MatchString(body) && !strings.ContainsAny(body, "{}"):
		return SchemaSpec, nil
	case hoconOpening().MatchString(body):
		root, err := s.tree()
		switch {
		case strings.HasPrefix(body, "{") && err == nil && hasAny(root, "delimiter", "headers", "component", "delimited_format"):
			return Monad, nil
		case strings.HasPrefix(body, "{") && (!strings.Contains(body, "fields") || err == nil && allNear(root.Keys, recipeKeys())):
			return Recipe, nil
		}
		return GeoMesa, nil // perhaps values for another file's substitutions
	}
	return "", notConfiguration(s)
}

func notConfiguration(s source) error {
	return fault(s.line(0), "give a Recipe, a GeoMesa definition, a schema spec, a csv2tsfile schema, a FlatFileFeedConfig, Monad's delimited output or Atoti's parser overrides",
		"this is not a configuration that Rowmill knows")
}

func hasAny(object *hocon.Value, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return object.Get(key) != nil })
}
