package core

import (
	"path"
	"strings"
	"unicode"

	"rowmill/core/recipe"
)

// nameIndex finds a column by its name: exactly, or else whatever its case,
// spaces and underscores, if only one column matches so.
type nameIndex struct {
	names        []string
	exact, loose map[string]int
}

func newNameIndex(names []string) *nameIndex { return &nameIndex{names: names} }

// find returns the column's index, or -1.
func (x *nameIndex) find(name string) int {
	if x.exact == nil {
		x.exact, x.loose = make(map[string]int, len(x.names)), make(map[string]int, len(x.names))
		for i, name := range x.names {
			key := recipe.NameKey(name)
			if _, taken := x.loose[key]; taken {
				x.exact[name], x.loose[key] = i, -1
			} else {
				x.exact[name], x.loose[key] = i, i
			}
		}
	}
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.loose[recipe.NameKey(name)]; ok {
		return i
	}
	return -1
}

// need is find for a setting that must name a column.
func (x *nameIndex) need(setting, name string) (int, error) {
	if i := x.find(name); i >= 0 {
		return i, nil
	}
	const listed = 20
	problem := recipe.Unknown("column", name, x.names)
	if problem.Setting = setting; len(x.names) > listed && len(problem.Remedy) > 400 {
		problem.Remedy = "the first columns are " + strings.Join(x.names[:listed], ", ")
	}
	return -1, problem
}

// baseName is a file's name without its folders, under either separator.
func baseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

// SplitName returns the stem and the extension of a file's name, without ".gz".
func SplitName(name string) (stem, extension string) {
	name = baseName(name)
	if strings.EqualFold(path.Ext(name), ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	extension = path.Ext(name)
	return name[:len(name)-len(extension)], extension
}

// Extension returns the file extension of an output format.
func Extension(format string) string { return "." + strings.TrimPrefix(format, "excel-") }

// safeName makes text from a file or its data a name that stays in its folder
// on every system.
func safeName(name string) string {
	const longest = 180 // bytes, which leaves room for suffixes
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name[:min(len(name), longest)], ""))
	name = strings.Trim(name, ". ")
	device, _, _ := strings.Cut(strings.ToUpper(name), ".")
	switch strings.TrimRight(device, "0123456789") {
	case "CON", "PRN", "AUX", "NUL":
		return "_" + name
	case "COM", "LPT":
		if len(device) == len("COM1") {
			return "_" + name
		}
	}
	return name
}
