package series

import (
	"encoding/json/v2"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func openTables(files []format.File, o format.Options) (tables []*format.Table, err error) {
	archive, notes, err := openFiles(files)
	if err != nil {
		return nil, err
	}
	archive.unchecked = recipe.Is(o.Recipe.TsFile.Unchecked)
	names := archive.Tables()
	if o.Input.Table != "" {
		names = []string{o.Input.Table}
	}
	for _, name := range names {
		t, err := archive.openTable(name, o)
		if err != nil {
			return nil, err
		}
		t.Guesses, notes = append(notes, t.Guesses...), nil
		tables = append(tables, t)
	}
	return tables, nil
}

func (a *Archive) openTable(name string, o format.Options) (*format.Table, error) {
	settings := o.Input
	s, err := a.choose(name, settings, o.Zone)
	if err != nil {
		return nil, err
	}
	var guesses []table.Guess
	if settings.TimeUnit == "" && needsTimestamps(o.Recipe.Output) {
		if s.unit, guesses, err = a.settleUnit(s.info); err != nil {
			return nil, err
		}
		settings.TimeUnit = s.unit.String()
	}
	why, err := a.whyEmpty(s, settings)
	if err != nil {
		return nil, err
	}
	whole := format.Table{
		Name: name, Settings: settings, Guesses: append(guesses, why...),
		Describe: func() (any, error) { return a.Describe() },
		Search:   func(words string) (any, error) { return a.search(s.info, words) },
		Like:     func() recipe.Recipe { return a.like(s) },
	}
	return a.withFields(whole, s, nil)
}

// needsTimestamps reports whether an output has a type for times, and a unit with it.
func needsTimestamps(output recipe.Output) bool {
	f, err := format.Output(output.Format)
	return err == nil && f.Write.Binary && !f.Write.Series
}

// withFields completes a table with some of its fields, or for nil all of them.
func (a *Archive) withFields(t format.Table, s selection, fields []string) (*format.Table, error) {
	scan, err := a.scan(s, fields)
	if err != nil {
		return nil, err
	}
	shape := scan.Shape()
	t.Columns, t.Labels = shape.Schema, shape.Schema.Names()
	t.Roles = &format.Roles{Text: shape.Text, Tree: shape.Tree, Precision: shape.Schema[0].Unit}
	for tag := range shape.Tags {
		t.Roles.Tags = append(t.Roles.Tags, 1+tag)
	}
	t.Scan = func() (format.Scan, error) { return a.scan(s, fields) }
	t.Select = func(names []string) (*format.Table, error) {
		isRole := map[string]bool{}
		for _, label := range t.Labels[:1+shape.Tags] {
			isRole[label] = true
		}
		var fields []string
		for _, name := range names {
			if !isRole[name] {
				fields = append(fields, name)
			}
		}
		return a.withFields(t, s, fields)
	}
	t.Layout, err = json.Marshal(shape)
	return &t, err
}

func newDecoderFor(setup format.Setup) (format.Decoder, error) {
	var shape Shape
	if err := json.Unmarshal(setup.Layout, &shape); err != nil {
		return nil, err
	}
	return NewDecoder(shape), nil
}
