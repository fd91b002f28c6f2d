package series

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An IoTDB server keeps each TsFile at
//
//	DATA/SPACE/DATABASE/REGION/PARTITION/WRITTEN-VERSION-MERGES-MERGES.tsfile
//
// where DATA is data/datanode/data unless it is set, and SPACE is sequence or
// unsequence. Files beside it have its name and another extension.
const (
	modsExtension     = ".mods"
	mods2Extension    = ".mods2"
	resourceExtension = ".resource" // which a file has once it is complete
)

var serverFileName = regexp.MustCompile(`^(\d+)-(\d+)-\d+-\d+\.tsfile$`)

// serverFile is what a TsFile's path says of it.
type serverFile struct {
	named            bool // as a server names its files
	written, version int64
	database         string
	late             bool // it is in the unsequence space
	// data is the levels of DATA, and placed says that the path reaches up to there.
	data   []string
	placed bool
}

func levelsOf(path string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(path, func(c rune) bool { return c == '/' || c == '\\' }), func(level string) bool { return level == "." })
}

func parseServerFile(path string) (f serverFile) {
	levels := levelsOf(path)
	if len(levels) == 0 || !strings.HasSuffix(path, ".tsfile") {
		return f
	}
	name := len(levels) - 1
	match := serverFileName.FindStringSubmatch(levels[name])
	if match == nil {
		return f
	}
	f.named = true
	f.written, _ = strconv.ParseInt(match[1], 10, 64)
	f.version, _ = strconv.ParseInt(match[2], 10, 64)
	if name >= 3 && isInteger(levels[name-1]) && isInteger(levels[name-2]) {
		f.database = levels[name-3]
	}
	if space := name - 4; space >= 0 && (levels[space] == "sequence" || levels[space] == "unsequence") {
		f.data, f.placed, f.late = levels[:space], true, levels[space] == "unsequence"
	}
	return f
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

// owns reports whether a path lies in a folder that the file's server made.
func (f serverFile) owns(levels []string) bool {
	under := func(folder []string, names ...string) bool {
		return len(levels) > len(folder) && slices.Equal(levels[:len(folder)], folder) && slices.Contains(names, levels[len(folder)])
	}
	n := len(f.data)
	return f.placed && (under(f.data, "sequence", "unsequence", "snapshot", "load", "object", ".iotdb-lock") ||
		n >= 2 && f.data[n-2] == "datanode" && under(f.data[:n-2], "datanode", "confignode"))
}

func companions(path string) []string {
	if !strings.HasSuffix(strings.ToLower(path), ".tsfile") {
		return nil
	}
	return []string{path + modsExtension, path + mods2Extension, path + resourceExtension}
}

// ownerOf returns the path of the TsFile beside which a file lies, or else its own.
func ownerOf(path string) string {
	if at := strings.LastIndex(path, ".tsfile."); at >= 0 {
		owner := path[:at+len(".tsfile")]
		if slices.Contains([]string{modsExtension, mods2Extension, resourceExtension}, path[len(owner):]) || parseServerFile(owner).named {
			return owner
		}
	}
	return path
}

// groupFiles makes one group of all that a server wrote, and one of each other TsFile
// that has files beside it. A group starts with a TsFile.
func groupFiles(paths []string) (groups [][]int) {
	const ofServer = ""
	members, given := map[string][]int{}, map[string]bool{}
	var servers []serverFile // one of each data folder
	for i, path := range paths {
		given[path] = true
		f := parseServerFile(path)
		if f.named {
			members[ofServer] = append(members[ofServer], i)
		}
		if f.placed && !slices.ContainsFunc(servers, func(other serverFile) bool { return slices.Equal(other.data, f.data) }) {
			servers = append(servers, f)
		}
	}
	for i, path := range paths {
		owner, levels := ownerOf(path), levelsOf(path)
		switch {
		case parseServerFile(path).named:
		case given[owner] && parseServerFile(owner).named || slices.ContainsFunc(servers, func(f serverFile) bool { return f.owns(levels) }):
			members[ofServer] = append(members[ofServer], i)
		case given[owner] && owner != path:
			members[owner] = append(members[owner], i)
		}
	}
	if len(members[ofServer]) > 0 {
		groups = append(groups, members[ofServer])
	}
	for i, path := range paths {
		if beside := members[path]; path != ofServer && beside != nil {
			groups, members[path] = append(groups, append([]int{i}, beside...)), nil
		}
	}
	return groups
}
