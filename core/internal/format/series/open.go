package series

import (
	"encoding/json/v2"

	"rowmill/core/internal/format"
)

func openTables(files []format.File, o format.Options) (tables []*format.Table, err error) {
	archive, err := Open(files[0].At, files[0].Size)
	if err != nil {
		return nil, err
	}
	names := archive.Tables()
	if o.Input.Table != "" || len(names) == 0 {
		names = []string{o.Input.Table}
	}
	for _, name := range names {
		t, err := archive.openTable(name, nil, o)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// openTable describes a table with some of its fields, or for nil all of them.
func (a *Archive) openTable(name string, fields []string, o format.Options) (*format.Table, error) {
	scan, err := a.Scan(name, o.Input, fields, o.Zone)
	if err != nil {
		return nil, err
	}
	shape := scan.Shape()
	t := &format.Table{
		Name: name, Settings: o.Input, Columns: shape.Schema, Labels: shape.Schema.Names(),
		Roles:    &format.Roles{Text: shape.Text, Tree: shape.Tree, Precision: shape.Schema[0].Unit},
		Scan:     func() (format.Scan, error) { return a.Scan(name, o.Input, fields, o.Zone) },
		Describe: func() (any, error) { return a.Describe() },
	}
	for tag := range shape.Tags {
		t.Roles.Tags = append(t.Roles.Tags, 1+tag)
	}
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
		return a.openTable(name, fields, o)
	}
	t.Layout, err = json.Marshal(shape)
	return t, err
}

func newDecoderFor(setup format.Setup) (format.Decoder, error) {
	var shape Shape
	if err := json.Unmarshal(setup.Layout, &shape); err != nil {
		return nil, err
	}
	return NewDecoder(shape), nil
}
