package engine

import (
	"strings"
	"unicode"
)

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
