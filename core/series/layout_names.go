package series

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"rowmill/core/table"
	"rowmill/core/tsfile"
)

const treeRoot = "root"

// Export is the header of a CSV that IoTDB wrote: Time and then a whole path for
// each series, or Time, Device and then measurements.
type Export struct {
	Time int
	// Device is the column of device paths, or -1 if the names hold them. Other
	// files have such a column too: see IsTreePath.
	Device int
	// Types holds the type in brackets after each name, or "".
	Types []string
}

// IoTDBExport recognises the header of one of IoTDB's own CSV exports.
func IoTDBExport(names []string) (Export, bool) {
	if len(names) < 2 || !strings.EqualFold(names[0], "Time") {
		return Export{}, false
	}
	export := Export{Device: -1, Types: make([]string, len(names))}
	if names[0] == "Time" && names[1] == "Device" && len(names) > 2 {
		export.Device = 1
	}
	for i := max(1, export.Device+1); i < len(names); i++ {
		var name string
		name, export.Types[i] = cutTypeSuffix(names[i])
		if export.Device < 0 && (!IsTreePath(name) || len(tsfile.SplitPath(name)) < 3) {
			return Export{}, false
		}
	}
	return export, true
}

// IsTreePath reports whether a text is a path of the tree model, as each value
// of an export's Device column is.
func IsTreePath(text string) bool {
	return strings.HasPrefix(text, treeRoot+".") && !slices.Contains(tsfile.SplitPath(text), "")
}

// cutTypeSuffix splits "speed(INT32)".
func cutTypeSuffix(name string) (bare, typeName string) {
	if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		typeName = name[open+1 : len(name)-1]
		for t := range tsfile.String + 1 {
			if t.IsValue() && t.String() == typeName {
				return name[:open], typeName
			}
		}
	}
	return name, ""
}

// defaultTableName follows Apache's csv2tsfile.
func defaultTableName(file string) string {
	name := strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], ".gz")
	words := strings.FieldsFunc(strings.TrimSuffix(name, path.Ext(name)), func(c rune) bool { return !isASCIIAlphanumeric(c) && c != '.' })
	name = cmp.Or(strings.Join(words, "_"), "csv_data")
	if '0' <= name[0] && name[0] <= '9' {
		return "t_" + name
	}
	return name
}

func isASCIIAlphanumeric(c rune) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func (p *planner) nameRoot() error {
	given := strings.TrimSpace(p.settings.Table)
	name := cmp.Or(given, defaultTableName(p.src.Name))
	if p.model == modelTable {
		if p.root = strings.ToLower(name); p.root != given {
			p.guess("table", "the table is named %q", p.root)
		}
		if strings.HasPrefix(p.root, treeRoot+".") {
			p.guess("table", "the table's name %q starts with \"root.\", so Apache's Java library may take its devices for tree paths", p.root)
		}
		return nil
	}
	levels := tsfile.SplitPath(name)
	if levels[0] != treeRoot {
		levels = slices.Insert(levels, 0, treeRoot)
	}
	if slices.Contains(levels, "") || len(levels) == 1 && len(p.tags) == 0 && !p.pathColumns {
		return badLayout("table", "give a path such as root.plant", "%q is not the path of a device", name)
	}
	if p.root = legalPath(levels); p.root != given && !p.export {
		p.guess("table", "the devices' paths start with %s", p.root)
	}
	return nil
}

// nameTable puts the names of a table's columns in lower case, clear of each
// other and of the time column.
func (p *planner) nameTable(schema *tsfile.Schema) {
	names := slices.Concat([]string{"time"}, p.tagNames)
	for _, field := range schema.Fields {
		names = append(names, field.Name)
	}
	unique := p.rename(names, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) })[1:]
	schema.Table, schema.Tags = p.root, unique[:len(p.tagNames)]
	for i, name := range unique[len(p.tagNames):] {
		schema.Fields[i].Name = name
	}
	if slices.ContainsFunc(names, func(name string) bool { return name != strings.ToLower(name) }) {
		p.guess("rename", "column names are stored in lower case, as a TsFile table needs")
	}
}

func (p *planner) nameMeasurements(fields []tsfile.Field) {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = unquoteLevel(field.Name)
	}
	for i, name := range p.rename(names, strings.TrimSpace) {
		fields[i].Name = quoteLevel(name)
	}
}

// rename makes names legal and unique, and states what changes beyond case.
func (p *planner) rename(names []string, legal func(string) string) []string {
	made := make([]string, len(names))
	for i, name := range names {
		made[i] = legal(strings.ToValidUTF8(name, "_"))
	}
	made = table.UniqueNames(made)
	for i, name := range names {
		if !strings.EqualFold(name, made[i]) {
			p.guess("rename", "the column %q is stored as %q", name, made[i])
		}
	}
	return made
}

// legalPath joins a path's levels, with backquotes just where they are needed.
func legalPath(levels []string) string {
	joined := treeRoot
	for _, level := range levels[1:] {
		joined += "." + quoteLevel(unquoteLevel(level))
	}
	return joined
}

// reservedLevel matches what a path's parser reads as a number or a keyword.
var reservedLevel = regexp.MustCompile(`^(?i:\d+(e\d+)?[dfl]?|root|time|timestamp)$`)

// quoteLevel makes any text one level of a path. Different texts stay different.
func quoteLevel(text string) string {
	special := func(c rune) bool { return !isASCIIAlphanumeric(c) && c != '_' && (c < 0x2E80 || c > 0x9FFF) }
	if !strings.ContainsFunc(text, special) && !reservedLevel.MatchString(text) {
		return text
	}
	return "`" + strings.ReplaceAll(text, "`", "``") + "`"
}

func unquoteLevel(level string) string {
	if len(level) > 2 && level[0] == '`' && level[len(level)-1] == '`' {
		return strings.ReplaceAll(level[1:len(level)-1], "``", "`")
	}
	return level
}

// devicePath is the path that a value of the path tag stands for.
func (l *Layout) devicePath(text string) string {
	if IsTreePath(text) {
		return legalPath(tsfile.SplitPath(text))
	}
	return l.root + "." + quoteLevel(text)
}

// deviceID names the device that has a key, in buffer if it can.
func (l *Layout) deviceID(buffer tsfile.DeviceID, key []byte) tsfile.DeviceID {
	if l.pathColumns {
		return tsfile.TreeDevice(l.formOf(key).path)
	}
	id, rest := buffer[:0], key[keyHashBytes:]
	id = append(id, tsfile.Segment{Text: l.root})
	for _, tag := range l.tags {
		text := tag.constant
		if tag.column >= 0 {
			text, rest = cutKeyText(rest)
		}
		id = append(id, tsfile.Segment{Text: text, Null: text == ""})
	}
	switch {
	case l.model == modelTable:
		return id
	case l.pathTag:
		return tsfile.TreeDevice(id[1].Text)
	}
	for i := 1; i < len(id); i++ {
		id[i].Text = quoteLevel(id[i].Text)
	}
	return tsfile.TreeDevice(id.String())
}
