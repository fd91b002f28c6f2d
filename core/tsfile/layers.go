package tsfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Layer is one of the TsFiles that together hold a server's tables.
type Layer struct {
	// Name starts the errors that are about this file.
	Name string
	File io.ReaderAt
	Size int64
	// Database tells tables of one name apart.
	Database string
	// Written orders the files by age. A column has the type that it was last altered to.
	Written   int64
	Deletions []Deletion
}

// layer is an open Layer.
type layer struct {
	Layer
	*Reader
	rank      int
	deletions deletionIndex
}

// tablePart is a table as one layer has it.
type tablePart struct {
	*layer
	table TableInfo
}

// layersCacheBytes is shared out among the layers.
const layersCacheBytes = 32 << 20

// OpenLayers reads several files as IoTDB answers from them. Deletions apply to their
// own file. Where files have the same device and time, each field has the value of the
// last in the list that has one. A table has the columns of all its files, but for
// those that were dropped, and is named database.table if its name is not unique.
//
// The Reader holds some tens of kilobytes for each file, and the pages that overlap in time.
func OpenLayers(layers []Layer) (*Reader, error) {
	all, parts := &Reader{layered: true}, []tablePart(nil)
	for rank, given := range layers {
		r, err := open(given.File, given.Size, layersCacheBytes/len(layers))
		if err != nil {
			return nil, inLayer(given.Name, err)
		}
		all.version, all.size = max(all.version, r.version), all.size+r.size
		if len(layers) == 1 {
			all.properties = r.properties
		}
		opened := &layer{given, r, rank, newDeletionIndex(given.Deletions)}
		for _, table := range r.tables {
			if len(table.roots) > 0 || !table.IsTree() {
				parts = append(parts, tablePart{opened, table})
			}
		}
	}
	if kept := slices.DeleteFunc(slices.Clone(parts), func(p tablePart) bool { return len(p.table.roots) == 0 || p.dropped("") }); len(kept) > 0 {
		parts = kept
	}
	slices.SortStableFunc(parts, func(a, b tablePart) int { return cmp.Compare(a.Written, b.Written) })
	byName := map[string]map[string][]tablePart{}
	for _, part := range parts {
		name, database := part.table.Name, part.Database
		if part.table.IsTree() {
			database = "" // which the paths name
		}
		if byName[name] == nil {
			byName[name] = map[string][]tablePart{}
		}
		byName[name][database] = append(byName[name][database], part)
	}
	for _, name := range slices.SortedFunc(maps.Keys(byName), CompareNames) {
		for _, database := range slices.Sorted(maps.Keys(byName[name])) {
			table, err := uniteParts(byName[name][database])
			if err != nil {
				return nil, err
			}
			if len(byName[name]) > 1 {
				table.Name = database + "." + name
			}
			all.tables = append(all.tables, table)
		}
	}
	if len(all.tables) == 0 {
		all.tables = []TableInfo{{}}
	}
	return all, nil
}

func inLayer(name string, err error) error {
	if err == nil || name == "" || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// dropped reports whether a field, or for the empty name the table, was dropped after the file was written.
func (p tablePart) dropped(field string) bool {
	return !p.table.IsTree() && slices.ContainsFunc(p.deletions[deletionHint{}], func(d *Deletion) bool { return d.drops(p.table.Name, field) })
}

// uniteParts takes the parts of a table from the oldest on.
func uniteParts(parts []tablePart) (_ TableInfo, err error) {
	first := parts[0]
	table, places := TableInfo{Name: first.table.Name, parts: parts}, map[string]int{}
	if !table.IsTree() {
		table.Database = first.Database
	}
	changed := false
	for _, part := range parts {
		// A server only adds tags, at the end.
		tags := part.table.Tags
		if shared := min(len(tags), len(table.Tags)); !slices.Equal(tags[:shared], table.Tags[:shared]) {
			return table, inLayer(part.Name, errUnreadable("the table %q has the tags %q here, and %q in an earlier file", table.Name, tags, table.Tags))
		}
		if len(tags) > len(table.Tags) {
			table.Tags = tags
		}
		for _, field := range part.table.Fields {
			place, known := places[field.Name]
			switch {
			case part.dropped(field.Name) && !part.dropped(""):
				changed = true
			case !known:
				places[field.Name], table.Fields = len(table.Fields), append(table.Fields, field)
			case table.Fields[place] != field:
				table.Fields[place], changed = field, true
			}
		}
	}
	if changed || len(table.Fields) > len(parts[len(parts)-1].table.Fields) {
		err = table.settleFields()
	}
	return table, err
}

// settleFields takes fields with the types that were declared last. A file that was open
// when a column was dropped or altered declares it as it had been,
// and gets no deletion, so the values that remain have the last word.
func (t *TableInfo) settleFields() error {
	latest := map[FieldInfo]bool{}
	for _, field := range t.parts[len(t.parts)-1].table.Fields {
		latest[field] = true
	}
	stored := map[string][]Type{}
	for device, err := range untilEOF(newLayersWalk(*t, nil).next) {
		if err != nil {
			return err
		}
		for _, series := range device.Series {
			if !slices.Contains(stored[series.Name], series.stored) {
				stored[series.Name] = append(stored[series.Name], series.stored)
			}
		}
	}
	t.Fields = slices.DeleteFunc(t.Fields, func(f FieldInfo) bool {
		return stored[f.Name] == nil && (!latest[f] || slices.ContainsFunc(t.parts, func(p tablePart) bool { return p.dropped(f.Name) && !p.dropped("") }))
	})
	for i, field := range t.Fields {
		for _, earlier := range stored[field.Name] {
			t.Fields[i].Type = earlier.alteredTo(t.Fields[i].Type)
		}
	}
	return nil
}
