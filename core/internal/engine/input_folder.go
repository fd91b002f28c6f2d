package engine

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/container"
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// folder is a zip archive whose members are being opened as inputs.
type folder struct {
	*job
	zip       *input
	allowance *container.Allowance
	// table is what --from-table says beyond the member's path.
	table  string
	passed []string
}

// openFolder puts an input for each table in an archive in the place of the archive's, which is the job's last.
func (j *job) openFolder(zip *input, archive container.Archive, allowance *container.Allowance) error {
	f := &folder{job: j, zip: zip, allowance: allowance, table: zip.settings.Table}
	at := len(j.inputs) - 1
	members, err := f.choose(archive)
	if err == nil {
		err = members.Spend(allowance)
	}
	if err == nil {
		err = f.openMembers(members)
	}
	if err != nil {
		return err
	}
	inputs := j.inputs[at+1:]
	if len(inputs) == 0 {
		return &Problem{Kind: table.BadData, Message: "the zip file holds no table", Remedy: "give a zip of tables, or one table"}
	}
	alone := !slices.ContainsFunc(inputs, func(in *input) bool { return in.member != inputs[0].member })
	for _, in := range inputs {
		in.settings.Table = zip.settings.Table
		if alone {
			in.member = ""
		}
	}
	if len(f.passed) > 0 {
		text := fmt.Sprintf("These files of %s are not tables, and are left out: %s.", zip.describe(), table.Excerpt([]byte(strings.Join(f.passed, ", "))))
		inputs[0].guesses = append(inputs[0].guesses, table.Guess{Setting: "from-table", Text: text})
	}
	inputs[0].closers = append(inputs[0].closers, zip.closers...)
	j.inputs = slices.Delete(j.inputs, at, at+1)
	return nil
}

// choose returns the member that --from-table names, or else those that may be tables.
func (f *folder) choose(archive container.Archive) (members container.Archive, err error) {
	var names []string
	for _, m := range archive {
		if rest, named := strings.CutPrefix(f.table, m.Name); named && (rest == "" || rest[0] == '/') {
			f.table, f.passed = strings.TrimPrefix(rest, "/"), nil
			return container.Archive{m}, nil
		}
		switch {
		case m.IsClutter():
		case m.IsProse():
			f.passed = append(f.passed, m.Name)
		default:
			members, names = append(members, m), append(names, m.Name)
		}
	}
	hasTables := func(name string) bool {
		promised := binaryByExtension(name)
		return promised != nil && promised.Read.Tables
	}
	if f.table != "" && len(members) > 1 && !slices.ContainsFunc(names, hasTables) {
		problem := table.Unknown("file", f.table, names)
		problem.Setting = "from-table"
		return nil, problem
	}
	return members, nil
}

func (f *folder) openMembers(members container.Archive) error {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	groups := groupsOf(names)
	for i, m := range members {
		in, g := f.newMember(m), groups[i]
		if g.format != nil && g.members[0] != i {
			continue
		}
		f.inputs = append(f.inputs, in)
		err := f.ctx.Err()
		if err == nil && g.format != nil {
			err = f.openMemberGroup(in, g, members)
		} else if err == nil {
			err = f.openMember(in)
		}
		if err != nil {
			return inFile(err, in.name)
		}
		in.rest()
	}
	return nil
}

func (f *folder) newMember(m container.Member) *input {
	zip := f.zip
	in := &input{
		index: zip.index, name: zip.name + "/" + m.Name, path: zip.path + "/" + m.Name, member: m.Name,
		size: zip.size, packed: zip.packed, settings: zip.settings, values: zip.values, source: storage.NewReopening(m.Open),
	}
	in.settings.Table, in.closers = f.table, []io.Closer{in.source}
	return in
}

// openMember opens the job's last input, or takes it back if it is no table.
func (f *folder) openMember(in *input) error {
	head, final, err := f.unpackedHead(in, f.allowance)
	if err != nil {
		return err
	}
	if container.IsZip(head) {
		file, err := f.asFile(in, in)
		if err != nil {
			return err
		}
		archive, err := in.readArchive(file, f.allowance)
		if err != nil {
			return err
		}
		if !archive.IsDocument() {
			return &Problem{Kind: table.BadData, Message: "a zip file inside another is not opened", Remedy: "unpack the outer one, or choose another of its files with --from-table"}
		}
	}
	if !isForeign(in.name, head, final) {
		return f.openContent(in, head, final)
	}
	in.close()
	f.passed, f.inputs = append(f.passed, in.member), f.inputs[:len(f.inputs)-1]
	return nil
}

// isForeign reports whether neither a file's name nor its start is that of a table.
func isForeign(name string, head []byte, whole bool) bool {
	_, extension := table.SplitName(name)
	named := slices.ContainsFunc(format.All(), func(f *format.Format) bool { return slices.Contains(f.Extensions, strings.ToLower(extension)) })
	binary, err := recognise("", true, head, whole)
	return !named && binary == nil && err == nil && (len(head) == 0 || charset.Binary(head) != nil)
}

func (f *folder) openMemberGroup(in *input, g group, members container.Archive) (err error) {
	files := make([]format.File, len(g.members))
	for i, index := range g.members {
		if files[i], err = f.asFile(f.newMember(members[index]), in); err != nil {
			return err
		}
	}
	return f.openBinary(in, g.format, files)
}
