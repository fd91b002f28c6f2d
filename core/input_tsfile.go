package core

import (
	"cmp"
	"io"
	"time"

	"rowmill/core/delimited"
	"rowmill/core/recipe"
	"rowmill/core/series"
	"rowmill/core/storage"
	"rowmill/core/table/parse"
)

// openTsFile makes an input of each table. A stream is spooled first, since a
// TsFile's index is at its end.
func (j *job) openTsFile(in *input) (err error) {
	var at io.ReaderAt
	if in.direct != nil {
		at = in.direct.At
	} else {
		spool := j.scratch.NewSpool()
		in.closers = append(in.closers, spool)
		if in.stream != nil {
			in.stream.Forget()
		}
		if _, err := io.CopyBuffer(spool, storage.Drain(in.source), make([]byte, 256<<10)); err != nil {
			return err
		}
		at, in.size, in.stream = spool, spool.Size(), nil
	}
	if in.archive, err = series.Open(at, in.size); err != nil {
		return err
	}
	in.settings.Format = "tsfile"
	tables := in.archive.Tables()
	if in.settings.Table != "" || len(tables) == 0 {
		tables = []string{in.settings.Table}
	}
	for i, name := range tables {
		if i > 0 {
			in = &input{index: in.index, name: in.name, size: in.size, settings: in.settings, archive: in.archive}
			j.inputs = append(j.inputs, in)
		}
		in.table = name
		if err := in.readShape(j); err != nil {
			return err
		}
		if in.selected = in.selectedFields(&j.Recipe); in.selected != nil {
			if err := in.readShape(j); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *input) readShape(j *job) error {
	scan, err := in.scan(j)
	if err != nil {
		return err
	}
	in.shape = scan.Shape()
	in.columns, in.labels = in.shape.Schema, in.shape.Schema.Names()
	in.rejectsHead = delimited.AppendRecord(nil, in.labels)
	return nil
}

// selectedFields returns the only fields that the Recipe needs, or nil for all.
func (in *input) selectedFields(r *recipe.Recipe) (fields []string) {
	if hasExpressions(r) {
		return nil
	}
	index := newNameIndex(in.labels)
	for _, name := range r.Select {
		at := index.find(name)
		if at < 0 {
			return nil
		}
		if at > in.shape.Tags {
			fields = append(fields, in.labels[at])
		}
	}
	return fields
}

// scan starts on the input's table.
func (in *input) scan(j *job) (_ *series.Scan, err error) {
	var zone *time.Location
	if name := cmp.Or(j.Recipe.Values.Zone, j.Zone); name != "" {
		if zone, err = parse.LoadZone(name); err != nil {
			return nil, err
		}
	}
	return in.archive.Scan(in.table, in.settings, in.selected, zone)
}
