package engine

import (
	"cmp"
	"strings"
	"unicode"

	"rowmill/core/internal/table"
)

// resultKey is the same for the inputs that merge into one result.
func (j *job) resultKey(in *input) (key string) {
	if j.Separate {
		key = in.member
	}
	if j.byTable {
		key += "\x00" + in.table.Name
	}
	return key
}

// resultStem names the result that starts with an input.
func (j *job) resultStem(in *input) string {
	own, _ := table.SplitName(in.name)
	switch {
	case in.member != "" && !j.Separate:
		own, _ = table.SplitName(j.Inputs[in.index].Name)
	case in.member != "" && j.Stem != "":
		return j.withTable(j.Stem+"."+own, in)
	}
	return j.withTable(cmp.Or(j.Stem, own, "data"), in)
}

// withTable adds the name of an input's table to a stem, if each table gives a result.
func (j *job) withTable(stem string, in *input) string {
	if !j.byTable || in.table.Name == "" {
		return stem
	}
	return stem + "." + in.table.Name
}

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
