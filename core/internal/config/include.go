package config

import (
	"path"
	"slices"
	"strings"

	"rowmill/core/internal/config/hocon"
)

// bundle is the files that the user gave. An include can name nothing else.
type bundle struct {
	documents []hocon.Document
	// missing has the includes that named none of them, each once.
	missing []hocon.Include
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// endsIn reports whether a path ends in the folders and name of another.
func endsIn(whole, end string) bool {
	return strings.HasSuffix("/"+whole, "/"+strings.TrimPrefix(end, "/"))
}

// find returns the index of the file that an include names, or -1. That is the
// one at its path from the including file. A page knows no folders, and a class
// path is elsewhere, so the only file whose path agrees as far as both go will do.
func (b *bundle) find(include hocon.Include) int {
	name, from := slashed(include.Name), slashed(include.File)
	for _, extension := range []string{"", ".conf", ".json"} {
		wanted := name + extension
		beside := path.Join(path.Dir(from), wanted)
		var alike []int
		for i, document := range b.documents {
			switch given := slashed(document.Name); {
			case given == beside:
				return i
			case given != from && (endsIn(given, wanted) || endsIn(wanted, given)):
				alike = append(alike, i)
			}
		}
		if len(alike) == 1 {
			return alike[0]
		}
	}
	return -1
}

func (b *bundle) include(include hocon.Include) (hocon.Document, bool) {
	if i := b.find(include); i >= 0 {
		return b.documents[i], true
	}
	if !slices.Contains(b.missing, include) {
		b.missing = append(b.missing, include)
	}
	return hocon.Document{}, false
}

// link lets the sources include each other, and marks those that are included,
// which are not read a second time. A chain starts at a GeoMesa definition.
func link(sources []source) *bundle {
	b := &bundle{}
	for _, s := range sources {
		b.documents = append(b.documents, s.document())
	}
	includes := make([][]int, len(sources))
	named := make([]bool, len(sources))
	for i, s := range sources {
		sources[i].parseWith(b.include)
		if !strings.Contains(s.text, "include") {
			continue
		}
		for _, include := range hocon.Includes(s.document()) {
			if target := b.find(include); target >= 0 {
				includes[i], named[target] = append(includes[i], target), true
			}
		}
	}
	var mark func(int)
	mark = func(i int) {
		for _, target := range includes[i] {
			if sources[target].kind != Included {
				sources[target].kind = Included
				mark(target)
			}
		}
	}
	for i, s := range sources {
		if !named[i] && s.kind == GeoMesa {
			mark(i)
		}
	}
	return b
}
