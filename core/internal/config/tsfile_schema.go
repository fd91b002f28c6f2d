package config

import (
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

var (
	tsFileTypes    = []string{"BOOLEAN", "INT32", "INT64", "FLOAT", "DOUBLE", "TEXT", "STRING", "BLOB", "DATE", "TIMESTAMP"}
	schemaSections = []string{"id_columns", "tag_columns", "csv_columns", "source_columns"}
	schemaKeys     = []string{"table_name", "time_column", "time_precision", "has_header", "separator", "null_format"}
	schemaFlags    = []string{"table", "time", "precision", "header", "delimiter", ""}
	schemaSetting  = pattern(`^[ \t]*([\w-]+)[ \t]*=(.*)`)
	constantTag    = pattern(`(?i)^(.+?)\s+DEFAULT\s+(.+)`)
)

// entry is an item of one of a csv2tsfile schema's two lists.
type entry struct {
	place
	text   string
	inline bool // on the line of its list's heading
}

// schemaFile is a csv2tsfile schema on its way to a Recipe.
type schemaFile struct {
	*translation
	out           recipe.Recipe
	time          place
	tags, columns []entry
}

// tsFileSchema translates a schema. After a converter, which reads the input and
// types the values, its columns are the converter's outputs, by name.
func (t *translation) tsFileSchema(s source, afterConverter bool) (recipe.Recipe, error) {
	f := schemaFile{translation: t, out: recipe.Recipe{
		Input:  recipe.Input{Header: new(true), Delimiter: new(",")},
		Values: recipe.Values{Null: []string{""}}, // even a text column's empty cell is null
		Types:  map[string]string{},
		Output: recipe.Output{Format: "tsfile"},
		TsFile: recipe.TsFile{Precision: "ms", Epoch: "raw", Tags: []string{}},
	}}
	if err := f.readLines(s); err != nil {
		return f.out, err
	}
	switch {
	case f.out.TsFile.Table == "":
		return f.out, fault(s.line(0), "add a line such as table_name=readings", "table_name is missing")
	case f.out.TsFile.Time == "":
		return f.out, fault(s.line(0), "add a line such as time_column=Time", "time_column is missing")
	case len(f.columns) == 0:
		return f.out, fault(s.line(0), "list every column of the input under it", "csv_columns is missing or empty")
	case len(f.columns)+len(f.tags) > table.MaxColumns:
		return f.out, table.Errorf(table.Limit, "a schema has at most %d columns", table.MaxColumns)
	}
	f.splitInlineTags()
	if err := f.readColumns(); err != nil {
		return f.out, err
	}
	if err := f.readRoles(); err != nil || !afterConverter {
		return f.out, err
	}
	t.state(s.line(0), "select", "the converter reads the input and gives the types; the schema's columns select its outputs by name")
	return recipe.Recipe{Select: f.kept(), Output: f.out.Output, TsFile: f.out.TsFile}, nil
}

// kept returns the names of the columns that are not skipped.
func (f *schemaFile) kept() []string {
	return slices.DeleteFunc(slices.Clone(f.out.Input.Names), func(name string) bool { return name == "" })
}

func (f *schemaFile) readLines(s source) error {
	var list *[]entry
	at := s.line(0)
	for raw := range strings.Lines(s.text) {
		at.Line++
		line := strings.TrimSpace(strings.ReplaceAll(raw, "\u00A0", " ")) // as copied from a web page
		if line == "" || strings.HasPrefix(line, "//") || list == nil && line[0] == '#' {
			continue
		}
		if match := schemaSetting().FindStringSubmatch(raw); match != nil {
			if err := f.setting(at, match[1], match[2]); err != nil {
				return err
			}
			continue
		}
		word := strings.Fields(line)[0]
		section := slices.Index(schemaSections, word)
		switch {
		case section >= 2:
			list, line = &f.columns, line[len(word):]
		case section >= 0:
			list, line = &f.tags, line[len(word):]
		case (list == nil || word == line) && strings.Contains(word, "_col") && table.Nearest(word, schemaSections) != "":
			return unknown(at, "setting", word, slices.Concat(schemaSections, schemaKeys))
		case list == nil:
			f.passOver(at, word)
			continue
		}
		items := []string{line}
		if list == &f.columns || !constantTag().MatchString(line) {
			items = strings.Split(line, ",")
		}
		for _, item := range items {
			item = strings.TrimSpace(strings.TrimRight(item, ",; \t"))
			if item != "" {
				*list = append(*list, entry{at, item, section >= 0})
			}
		}
	}
	return nil
}

// passOver notes a key that Apache's tool would ignore in silence.
func (f *schemaFile) passOver(at place, key string) {
	hint := ""
	if near := table.Nearest(key, schemaKeys); near != "" {
		hint = "; did you mean " + strconv.Quote(near) + "?"
	}
	f.state(at, "", "the unknown setting %q has no effect%s", key, hint)
}

func (f *schemaFile) setting(at place, key, raw string) error {
	i, value := slices.Index(schemaKeys, key), strings.TrimSpace(raw)
	switch {
	case i < 0:
		f.passOver(at, key)
		return nil
	case key == "null_format":
		f.out.Values.Null = slices.Compact([]string{"", value})
		return nil
	case key == "separator" && strings.Contains(raw, "\t") && value == "":
		value = "\t"
	case value == "":
		return at.Errorf("%s has no value", key)
	case key == "time_column":
		f.time = at
	case key == "time_precision":
		f.out.TsFile.Finer = "cut"
	}
	return set(&f.out, at, key, schemaFlags[i], value)
}

// splitInlineTags reads the manual's "id_columns a1 default aa a", where words
// stand for lines, unless the text is one column's name.
func (f *schemaFile) splitInlineTags() {
	declared := map[string]bool{}
	for _, column := range f.columns {
		name, _ := cutType(column.text)
		declared[table.NameKey(name)], declared[table.NameKey(column.text)] = true, true
	}
	var tags []entry
	for _, tag := range f.tags {
		words := strings.Fields(tag.text)
		if !tag.inline || len(words) == 1 || declared[table.NameKey(tag.text)] {
			tags = append(tags, tag)
			continue
		}
		for len(words) > 0 {
			n := 1
			if len(words) >= 3 && strings.EqualFold(words[1], "DEFAULT") {
				n = 3
			}
			tags, words = append(tags, entry{place: tag.place, text: strings.Join(words[:n], " ")}), words[n:]
		}
	}
	f.tags = tags
}

// cutType splits off the last word of a column's entry.
func cutType(text string) (name, kind string) {
	i := strings.LastIndexAny(text, " \t")
	return strings.TrimSpace(text[:i+1]), strings.ToUpper(text[i+1:])
}

func (f *schemaFile) readColumns() error {
	// wanted has the names that the tags and the time refer to: true for those
	// that no entry of the usual form, a name and a type, declares.
	wanted := map[string]bool{table.NameKey(f.out.TsFile.Time): true}
	for _, tag := range f.tags {
		wanted[table.NameKey(tag.text)] = true
	}
	for _, column := range f.columns {
		if name, kind := cutType(column.text); wanted[table.NameKey(name)] && slices.Contains(tsFileTypes, kind) {
			wanted[table.NameKey(name)] = false
		}
	}
	for _, column := range f.columns {
		name, kind, err := f.readColumn(column, wanted)
		if err != nil {
			return err
		}
		if _, repeated := f.out.Types[name]; repeated {
			return column.Errorf("the column %q is declared twice", name)
		}
		f.out.Input.Names = append(f.out.Input.Names, name)
		if name != "" {
			f.out.Types[name] = kind
		}
	}
	return nil
}

// readColumn returns the empty name for a column to skip.
func (f *schemaFile) readColumn(column entry, wanted map[string]bool) (name, kind string, err error) {
	name, kind = cutType(column.text)
	_, referred := wanted[table.NameKey(name)]
	switch {
	case !referred && wanted[table.NameKey(column.text)]:
		return column.text, "STRING", nil
	case kind == "SKIP":
		return "", "", nil
	case name != "" && slices.Contains(tsFileTypes, kind):
		return name, kind, nil
	}
	for _, glued := range tsFileTypes {
		stem, ok := strings.CutSuffix(column.text, glued)
		if ok && wanted[table.NameKey(stem)] {
			f.state(column.place, "", "%q is read as %q", column.text, stem+" "+glued)
			return stem, glued, nil
		}
		if ok && name == "" && stem != strings.ToUpper(stem) {
			f.state(column.place, "type", "%q is read as the name of a STRING column; for a %s column, put a space before the type", column.text, glued)
		}
	}
	if name != "" {
		return "", "", unknown(column.place, "type", strings.TrimSpace(column.text[len(name):]), append([]string{"SKIP"}, tsFileTypes...))
	}
	return column.text, "STRING", nil
}

// readRoles finds the time and the tags among the columns.
func (f *schemaFile) readRoles() (err error) {
	names := f.kept()
	similar := map[string]string{}
	for _, name := range slices.Backward(names) {
		similar[table.NameKey(name)] = name
	}
	find := func(at place, name string) (string, error) {
		if _, exact := f.out.Types[name]; exact {
			return name, nil
		}
		if found, ok := similar[table.NameKey(name)]; ok {
			return found, nil
		}
		return "", unknown(at, "column", name, names)
	}
	settings := &f.out.TsFile
	if settings.Time, err = find(f.time, settings.Time); err != nil {
		return err
	}
	taken := map[string]bool{settings.Time: true}
	for _, tag := range f.tags {
		var name string
		if match := constantTag().FindStringSubmatch(tag.text); match != nil {
			name = match[1]
			if at := slices.Index(f.out.Input.Names, name); at >= 0 && !taken[name] {
				f.state(tag.place, "", "%q has the DEFAULT in every row, so the column of that name is left out", name)
				f.out.Input.Names[at] = ""
				delete(f.out.Types, name)
			}
			if settings.ConstantTags == nil {
				settings.ConstantTags = map[string]string{}
			}
			settings.ConstantTags[name] = match[2]
		} else if name, err = find(tag.place, tag.text); err != nil {
			return err
		} else {
			f.out.Types[name] = "STRING"
		}
		if taken[name] {
			return tag.Errorf("%q is already a tag or the time", name)
		}
		taken[name], settings.Tags = true, append(settings.Tags, name)
	}
	// Whatever its declared type, the time column may hold text or integers.
	delete(f.out.Types, settings.Time)
	return nil
}
