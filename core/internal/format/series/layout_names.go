package series

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

const treeRoot = "root"

// defaultTableName follows Apache's csv2tsfile.
func defaultTableName(file string) string {
	name, _ := table.SplitName(file)
	words := strings.FieldsFunc(name, func(c rune) bool { return !isASCIIAlphanumeric(c) && c != '.' })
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
		p.root = strings.ToLower(name)
		if p.root != given {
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
	if len(levels) > 1 {
		const longest = longestDatabase - len(treeRoot+".``")
		database := []rune(unquoteLevel(levels[1]))
		if given == "" {
			levels[1] = string(database[:min(len(database), longest)])
		} else if len(database) > longest || slices.ContainsFunc(database, func(c rune) bool { return needsQuotes(c) && c != '-' }) {
			return badLayout("table", fmt.Sprintf("use up to %d letters, digits, hyphens and underscores there", longest), "%q would be the database, and IoTDB takes no such name", levels[1])
		}
	}
	p.root = legalPath(levels)
	if p.root != given && !p.export {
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
	for i, name := range p.rename(names, func(name string) string { return unreserved(strings.TrimSpace(name)) }) {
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
		joined += "." + quoteLevel(unreserved(unquoteLevel(level)))
	}
	return joined
}

// reservedLevels are those that IoTDB refuses in a path, or cannot select, in any case.
const reservedLevels = "root|time|timestamp"

// unreserved gives a reserved level an underscore.
func unreserved(text string) string {
	if isReserved(text) {
		return text + "_"
	}
	return text
}

func isReserved(text string) bool {
	for level := range strings.SplitSeq(reservedLevels, "|") {
		if strings.EqualFold(text, level) {
			return true
		}
	}
	return false
}

// tagLevel makes a tag's value one level of a path. Different values stay different.
func tagLevel(value string) string {
	if isReserved(strings.TrimRight(value, "_")) {
		value += "_"
	}
	return quoteLevel(value)
}

// numberLevel matches what IoTDB takes for a number. From any other level of plain
// letters and digits it takes the backquotes away, and then misses one that was stored with them.
var numberLevel = regexp.MustCompile(`^(?i:\d+|\d+e\d+[df]?|0*[1-9]\d*[dfl])$`)

func needsQuotes(c rune) bool {
	return !isASCIIAlphanumeric(c) && c != '_' && (c < 0x2E80 || c > 0x9FFF)
}

// quoteLevel puts a text in backquotes if a path needs them.
func quoteLevel(text string) string {
	if !strings.ContainsFunc(text, needsQuotes) && !numberLevel.MatchString(text) {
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
	if roles.IsTreePath(text) {
		return legalPath(tsfile.SplitPath(text))
	}
	return l.root + "." + tagLevel(text)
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
		id[i].Text = tagLevel(id[i].Text)
	}
	return tsfile.TreeDevice(id.String())
}
