package roles

import (
	"slices"
	"strings"

	"rowmill/core/tsfile"
)

// Export is the header of a CSV that IoTDB wrote: Time and then a whole path for
// each series, or Time, Device and then measurements.
type Export struct {
	Time int
	// Device is the column of device paths, or -1 if the names hold them. Other
	// files have such a column too: see IsTreePath.
	Device int
	// Types holds the type in brackets after each name, or "".
	Types []string
}

// IoTDBExport recognises the header of one of IoTDB's own CSV exports.
func IoTDBExport(names []string) (Export, bool) {
	if len(names) < 2 || !strings.EqualFold(names[0], "Time") {
		return Export{}, false
	}
	export := Export{Device: -1, Types: make([]string, len(names))}
	if names[0] == "Time" && names[1] == "Device" && len(names) > 2 {
		export.Device = 1
	}
	for i := max(1, export.Device+1); i < len(names); i++ {
		var name string
		name, export.Types[i] = CutTypeSuffix(names[i])
		if export.Device < 0 && (!IsTreePath(name) || len(tsfile.SplitPath(name)) < 3) {
			return Export{}, false
		}
	}
	return export, true
}

// IsTreePath reports whether a text is a path of the tree model, as each value
// of an export's Device column is.
func IsTreePath(text string) bool {
	return strings.HasPrefix(text, "root.") && !slices.Contains(tsfile.SplitPath(text), "")
}

// CutTypeSuffix splits "speed(INT32)".
func CutTypeSuffix(name string) (bare, typeName string) {
	if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		typeName = name[open+1 : len(name)-1]
		for t := range tsfile.String + 1 {
			if t.IsValue() && t.String() == typeName {
				return name[:open], typeName
			}
		}
	}
	return name, ""
}
