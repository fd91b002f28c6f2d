package series

import (
	"errors"
	"io"
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// Archive is an open TsFile. It and its Scans are for one goroutine at a time.
type Archive struct {
	file *tsfile.Reader
	// layered says that it is a server's files, or a file with deletions.
	layered, unchecked bool
}

// Open reads a TsFile's metadata. All errors of reading are Problems.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	file, err := tsfile.Open(r, size)
	if err != nil {
		return nil, readProblem(err)
	}
	return &Archive{file: file}, nil
}

func readProblem(err error) *table.Problem {
	problem := table.AsProblem(err, table.IO)
	switch {
	case errors.Is(err, tsfile.ErrStatistics):
		problem.Kind, problem.Setting, problem.Remedy = table.BadData, "unchecked", "copy or export it again, or take its values as they are with --unchecked"
	case errors.Is(err, tsfile.ErrDamaged), errors.Is(err, tsfile.ErrDeletions):
		problem.Kind, problem.Remedy = table.BadData, "copy or export it again"
	case errors.Is(err, tsfile.ErrUnreadable):
		problem.Kind, problem.Remedy = table.BadData, "export it again with Apache's default settings"
	case errors.Is(err, tsfile.ErrNotTsFile):
		problem.Kind = table.BadData
	}
	return problem
}

// Tables lists the names of the tables. The tree model counts as one, named "".
func (a *Archive) Tables() []string {
	names := make([]string, len(a.file.Tables()))
	for i, info := range a.file.Tables() {
		names[i] = info.Name
	}
	return names
}

// findTable takes the empty name for the only table, and "root" for the tree model.
func (a *Archive) findTable(name string) (tsfile.TableInfo, error) {
	names := a.Tables()
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	for _, info := range a.file.Tables() {
		if info.Database != "" && strings.EqualFold(name, info.Database+"."+info.Name) && !slices.Contains(names, name) {
			return info, nil
		}
	}
	if at := slices.Index(names, ""); at >= 0 && name == treeRoot && !slices.Contains(names, name) {
		return a.file.Tables()[at], nil
	}
	i, err := newNameFinder("table", "from-table", names).find(name)
	if err != nil {
		return tsfile.TableInfo{}, err
	}
	return a.file.Tables()[i], nil
}

// nameFinder finds a user's name as it is spelt, or else as recipe.SameName allows,
// since a TsFile's writer has usually put its names in lower case.
type nameFinder struct {
	what, setting string
	names         []string
	exact, alike  map[string]int
}

func newNameFinder(what, setting string, names []string) nameFinder {
	f := nameFinder{what, setting, names, map[string]int{}, map[string]int{}}
	for i, name := range slices.Backward(names) {
		f.exact[name], f.alike[table.NameKey(name)] = i, i
	}
	return f
}

func (f nameFinder) find(name string) (int, error) {
	if i, ok := f.exact[name]; ok {
		return i, nil
	}
	if i, ok := f.alike[table.NameKey(name)]; ok {
		return i, nil
	}
	problem := recipe.Unknown(f.what, name, f.names)
	problem.Setting = f.setting
	return 0, problem
}

// keyNames names the columns after the time that tell devices apart.
func keyNames(info tsfile.TableInfo) []string {
	if info.IsTree() {
		return []string{"device"}
	}
	return info.Tags
}

// columnNames returns unique names for the time, the tags or device, and the fields.
// A measurement with several types has a column for each, named as in IoTDB's
// exports: s1(INT32), s1(DOUBLE).
func columnNames(info tsfile.TableInfo, fields []tsfile.FieldInfo) []string {
	names := append([]string{"time"}, keyNames(info)...)
	for i, field := range fields {
		name := field.Name
		if info.IsTree() && (i > 0 && fields[i-1].Name == name || i+1 < len(fields) && fields[i+1].Name == name) {
			name += "(" + field.Type.String() + ")"
		}
		names = append(names, name)
	}
	return table.UniqueNames(names)
}
