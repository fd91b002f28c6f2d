package engine

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// group is Inputs that a format reads together.
type group struct {
	format  *format.Format
	members []int
}

// groupInputs returns the group of each Input that is in one.
func (j *job) groupInputs() map[int]group {
	names := make([]string, len(j.Inputs))
	for i, given := range j.Inputs {
		names[i] = given.Name
	}
	return groupsOf(names)
}

// groupsOf returns the group of each name that is in one, by its index.
func groupsOf(names []string) map[int]group {
	groups := map[int]group{}
	for _, f := range format.All() {
		if f.Read == nil || f.Read.Group == nil {
			continue
		}
		for _, members := range f.Read.Group(names) {
			for _, i := range members {
				groups[i] = group{f, members}
			}
		}
	}
	return groups
}

// openGroup opens a group as one input.
func (j *job) openGroup(g group) error {
	in := j.add(g.members[0])
	files, total := make([]format.File, len(g.members)), int64(0)
	for i, index := range g.members {
		member := in
		if i > 0 {
			member = j.newInput(index)
			in.closers = append(in.closers, member.source)
		}
		var err error
		if files[i], err = j.asFile(member, in); err != nil {
			return inFile(err, member.name)
		}
		total += files[i].Size
	}
	in.size, in.name = total, groupName(files)
	return j.openBinary(in, g.format, files)
}

// groupName is the name of a file that the others only accompany, or else of the folder that holds them all.
func groupName(files []format.File) string {
	common := files[0].Name
	for _, file := range files {
		for !strings.HasPrefix(file.Name, common) {
			common = common[:len(common)-1]
		}
	}
	if slices.ContainsFunc(files, func(file format.File) bool { return file.Name == common }) {
		return common
	}
	return cmp.Or(common[:max(strings.LastIndexAny(common, `/\`), 0)], files[0].Name)
}

// asFile gives random access to an input. A stream is spooled, until its owner is closed.
func (j *job) asFile(in, owner *input) (format.File, error) {
	if in.direct != nil {
		return format.File{Name: in.name, At: in.direct.At, Size: in.direct.Size}, nil
	}
	spool := j.scratch.NewSpool()
	owner.closers = append(owner.closers, spool)
	if in.stream != nil {
		in.stream.Forget()
	}
	_, err := io.CopyBuffer(spool, storage.Drain(in.source), make([]byte, 256<<10))
	in.size, in.stream = spool.Size(), nil
	return format.File{Name: in.name, At: spool, Size: in.size}, err
}

// openBinary makes an input of each table.
func (j *job) openBinary(first *input, f *format.Format, files []format.File) error {
	options, err := j.options(first, f)
	if err != nil {
		return err
	}
	tables, err := f.Read.Open(files, options)
	if err != nil {
		return err
	}
	inputs := []*input{first}
	for range tables[1:] {
		inputs = append(inputs, &input{index: first.index, name: first.name, member: first.member, path: first.path, values: first.values, size: first.size})
	}
	j.inputs = append(j.inputs, inputs[1:]...)
	j.byTable = j.byTable || slices.ContainsFunc(tables, func(t *format.Table) bool { return t.Name != tables[0].Name })
	for i, in := range inputs {
		in.adopt(f, tables[i])
	}
	for _, in := range inputs {
		if err := j.narrow(in); err != nil {
			return err
		}
		if in.table.RejectsExtension == "" { // otherwise its records have a text of their own
			in.rejectsHead = format.AppendRecord(nil, in.columns.Names())
		}
	}
	return nil
}

// narrow has a table read only the selected columns, if nothing else needs the others.
func (j *job) narrow(in *input) error {
	r := &j.Recipe
	in.table, in.columns, in.labels = in.opened, in.opened.Columns, in.opened.Labels
	if in.table.Select == nil || len(r.Select) == 0 || r.HasExpressions() || r.Shape.IsSet() {
		return nil
	}
	index := table.NewNameIndex(in.columns.Names())
	names := make([]string, len(r.Select))
	for i, name := range r.Select {
		at := index.Find(name)
		if at < 0 {
			return nil
		}
		names[i] = in.columns[at].Name
	}
	narrowed, err := in.table.Select(names)
	if err != nil {
		return err
	}
	in.table, in.columns, in.labels = narrowed, narrowed.Columns, narrowed.Labels
	return nil
}
