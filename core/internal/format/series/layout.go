package series

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// Source describes the Batches that become a TsFile.
type Source struct {
	Schema table.Schema
	// Time is the column whose Ints are the stored times. It is never null.
	Time int
	// Tags follows the settings' Tags, with -1 for a constant. A tag column may
	// have any type, and its empty text is null. All other columns are fields.
	Tags []int
	// Text marks the text columns that are stored as TEXT rather than STRING.
	Text []bool
	// Precision is the unit of times and of TIMESTAMP fields.
	Precision table.Unit
	// Name is the input's file name, after which the table is named by default.
	Name string
}

// The values of the Model setting.
const (
	modelTable     = "table"
	modelTree      = "tree"
	modelUnaligned = "tree-unaligned"
)

// Layout maps a Source's columns to devices and fields. It never changes, and
// equal arguments give an equal Layout on every worker.
type Layout struct {
	src      Source
	model    string
	keepLast bool
	compact  bool
	// root is the table's name, or the path above the tags.
	root     string
	database string // that the statement names
	// rawTimes says that times may be in another unit than the Source's.
	rawTimes bool
	tagNames []string
	tags     []tagSource
	// pathTag says that the one tag holds each device's whole path.
	pathTag bool
	// pathColumns says that column names do, and each device has its own form.
	pathColumns bool
	forms       []*recordForm
}

// tagSource is a tag's column, or -1 and its constant value.
type tagSource struct {
	column   int
	constant string
}

// NewLayout checks the settings and makes every name legal and unique. With no
// Model set, it takes one of IoTDB's own exports for the tree model.
func NewLayout(src Source, settings recipe.TsFile) (*Layout, []table.Guess, error) {
	p := planner{Layout: &Layout{src: src, model: settings.Model, keepLast: settings.Duplicates == "last", compact: recipe.Is(settings.Compact), rawTimes: settings.Epoch == "raw"}, settings: settings}
	for _, step := range []func() error{p.findRoles, p.chooseModel, p.nameRoot, p.nameDatabase, p.makeFields, p.applyEncodings, p.applyCompressions, p.makeForms} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	return p.Layout, p.guesses, nil
}

// planner holds what only the making of a Layout needs.
type planner struct {
	*Layout
	settings        recipe.TsFile
	guesses         []table.Guess
	export          bool
	columns         []int // of fields
	fields          []tsfile.Field
	timeCompression tsfile.Compression
}

func (p *planner) guess(setting, format string, args ...any) {
	p.guesses = append(p.guesses, table.Guess{Setting: setting, Text: fmt.Sprintf(format, args...)})
}

func badLayout(setting, remedy, format string, args ...any) error {
	return &table.Problem{Kind: table.BadSetting, Setting: setting, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

func (p *planner) findRoles() error {
	taken := map[int]bool{p.src.Time: true}
	for i, column := range p.src.Tags {
		tag, name := tagSource{column: column}, ""
		if column < 0 {
			name = p.settings.Tags[i]
			tag.constant = p.settings.ConstantTags[name]
		} else if name = p.src.Schema[column].Name; taken[column] {
			return badLayout("tags", "take it out of the tags", "the column %q is already the time or a tag", name)
		}
		taken[column] = true
		p.tags, p.tagNames = append(p.tags, tag), append(p.tagNames, name)
	}
	for column := range p.src.Schema {
		if !taken[column] {
			p.columns = append(p.columns, column)
		}
	}
	return nil
}

func (p *planner) chooseModel() error {
	export, ok := roles.IoTDBExport(p.src.Schema.Names())
	ok = ok && export.Time == p.src.Time && p.model != modelTable
	p.pathColumns = ok && export.Device < 0 && len(p.tags) == 0
	p.export = p.pathColumns || ok && slices.Equal(p.src.Tags, []int{export.Device}) && export.Device >= 0
	switch {
	case p.model == "" && p.export && p.settings.Table == "":
		p.model = modelTree
		p.guess("model", "the header is that of an IoTDB export, so the file uses the tree model")
	case p.model == "":
		p.model, p.export, p.pathColumns = modelTable, false, false
	case p.model != modelTable && p.model != modelTree && p.model != modelUnaligned:
		return badLayout("model", "use table, tree or tree-unaligned", "%q is not a TsFile model", p.model)
	}
	if p.model == modelTable {
		return nil
	}
	p.pathTag = len(p.tags) == 1 && p.tags[0].column >= 0 && strings.EqualFold(p.tagNames[0], "device")
	for i, tag := range p.tags {
		if tag.column < 0 && tag.constant == "" {
			return badLayout("constant-tag", "give it one", "the tag %q is a level of a path, but has no value", p.tagNames[i])
		}
	}
	if len(p.columns) == 0 {
		return badLayout("tags", "use fewer tags, or add a column, as with --compute seen=true", "the tree model needs a column that is neither the time nor a tag")
	}
	return nil
}

func (p *planner) makeFields() error {
	for _, column := range p.columns {
		source := p.src.Schema[column]
		t := storedType(source.Type)
		if t == tsfile.String && column < len(p.src.Text) && p.src.Text[column] {
			t = tsfile.Text
		}
		field := tsfile.NewField(source.Name, t)
		if t == tsfile.Double {
			field.Encoding = tsfile.Suitable
		}
		if p.export {
			field.Name, _ = roles.CutTypeSuffix(field.Name)
		}
		if p.compact {
			field.Encoding, field.Compression = tsfile.Smallest, tsfile.SmallestCompression
		}
		p.fields = append(p.fields, field)
	}
	p.timeCompression = tsfile.LZ4
	if p.compact {
		p.timeCompression = tsfile.SmallestCompression
	}
	return nil
}

// storedType is the TsFile type that holds a column. What TsFile lacks is text.
func storedType(t table.Type) tsfile.Type {
	switch t {
	case table.Bool:
		return tsfile.Boolean
	case table.Int32:
		return tsfile.Int32
	case table.Int64:
		return tsfile.Int64
	case table.Float32:
		return tsfile.Float
	case table.Float64:
		return tsfile.Double
	case table.Date:
		return tsfile.Date
	case table.Instant, table.LocalDateTime:
		return tsfile.Timestamp
	case table.Bytes:
		return tsfile.Blob
	}
	return tsfile.String
}

// The targets of a per-column setting, besides the index of a field.
const (
	everyField = -1
	timeField  = -2
)

// applyChoices hands each of a setting's choices to apply, the general one first.
func applyChoices[E fmt.Stringer](p *planner, setting string, byName map[string]string, valid []E, apply func(target int, choice E) error) error {
	if len(byName) == 0 {
		return nil
	}
	names, exact, loose := make([]string, len(p.fields)), map[string]int{}, map[string]int{}
	for i, field := range slices.Backward(p.fields) {
		names[i], exact[field.Name], exact[p.src.Schema[p.columns[i]].Name], loose[table.NameKey(field.Name)] = field.Name, i, i, i
	}
	time := p.src.Schema[p.src.Time].Name
	exact[time], loose[table.NameKey(time)], exact["*"] = timeField, timeField, everyField
	keys := slices.Sorted(maps.Keys(byName))
	if i := slices.Index(keys, "*"); i > 0 {
		keys[0], keys[i] = keys[i], keys[0]
	}
	for _, name := range keys {
		choice, ok := tsfile.Parse(byName[name], valid)
		if !ok {
			return badLayout(setting, "use "+listChoices(valid), "Rowmill does not write %q as a TsFile %s", byName[name], strings.TrimPrefix(setting, "tsfile-"))
		}
		target, ok := exact[name]
		if !ok {
			target, ok = loose[table.NameKey(name)]
		}
		if !ok {
			remedy := "name a column that is not a tag, or * for all"
			if near := table.Nearest(name, names); near != "" {
				remedy = fmt.Sprintf("did you mean %q?", near)
			}
			return badLayout(setting, remedy, "there is no field %q", name)
		}
		if err := apply(target, choice); err != nil {
			return err
		}
	}
	return nil
}

func listChoices[E fmt.Stringer](choices []E) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.String()
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return names[0]
}

func (p *planner) applyEncodings() error {
	const setting = "tsfile-encoding"
	valid := slices.Concat(tsfile.Int64.Encodings(), []tsfile.Encoding{tsfile.Dictionary})
	return applyChoices(p, setting, p.settings.Encodings, valid, func(target int, encoding tsfile.Encoding) error {
		switch target {
		case everyField:
			for i := range p.fields {
				p.setEncoding(&p.fields[i], encoding)
			}
		case timeField:
			if encoding != tsfile.TS2Diff {
				return badLayout(setting, "leave the time column's encoding unset", "IoTDB reads times only as TS_2DIFF")
			}
		default:
			if field := &p.fields[target]; !p.setEncoding(field, encoding) {
				return badLayout(setting, "use "+listChoices(field.Type.Encodings()), "the %v field %q cannot be encoded as %v", field.Type, field.Name, encoding)
			}
		}
		return nil
	})
}

// setEncoding reports whether the field can have an encoding, or an exact one in its place.
func (p *planner) setEncoding(field *tsfile.Field, asked tsfile.Encoding) bool {
	exact := field.Type.Exact(asked)
	if !slices.Contains(field.Type.Encodings(), exact) {
		return false
	}
	if exact != asked {
		p.guess("tsfile-encoding", "the %v field %q is %v, not %v, in which IoTDB rounds floats to two decimals", field.Type, field.Name, exact, asked)
	}
	field.Encoding = exact
	return true
}

func (p *planner) applyCompressions() error {
	return applyChoices(p, "tsfile-compression", p.settings.Compressions, tsfile.Compressions(), func(target int, compression tsfile.Compression) error {
		if target >= 0 {
			p.fields[target].Compression = compression
			return nil
		}
		p.timeCompression = compression
		if target == everyField {
			for i := range p.fields {
				p.fields[i].Compression = compression
			}
		}
		return nil
	})
}

// makeForms gives the fields their final names and their places in records.
func (p *planner) makeForms() error {
	byPath := map[string]*recordForm{}
	for i, field := range p.fields {
		path := ""
		if p.pathColumns {
			levels := tsfile.SplitPath(field.Name)
			path, field.Name = legalPath(levels[:len(levels)-1]), levels[len(levels)-1]
		}
		byPath[path] = cmp.Or(byPath[path], &recordForm{path: path, schema: &tsfile.Schema{}})
		form := byPath[path]
		if len(form.slots) == 0 {
			p.forms = append(p.forms, form)
		}
		form.slots, form.schema.Fields = append(form.slots, recordSlot{column: p.columns[i]}), append(form.schema.Fields, field)
	}
	for _, form := range p.forms {
		form.schema.Unaligned, form.schema.TimeCompression = p.model == modelUnaligned, p.timeCompression
		if p.model == modelTable {
			p.nameTable(form.schema)
		} else {
			p.nameMeasurements(form.schema.Fields)
		}
		form.place()
		if err := form.schema.Validate(); err != nil {
			return table.AsProblem(err, table.BadSetting)
		}
	}
	return nil
}
