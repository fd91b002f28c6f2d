package series

import (
	"encoding/json/v2"
	"slices"

	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// The tree model stores paths, not the columns that they were made of. So a file
// has the settings that say so as a property.
const pathsProperty = "rowmill.paths"

func (l *Layout) properties() map[string]string {
	if l.model == modelTable || l.pathColumns {
		return nil
	}
	settings, _ := json.Marshal(recipe.TsFile{Table: l.root, Tags: append([]string{}, l.tagNames...)})
	return map[string]string{pathsProperty: string(settings)}
}

// like returns the settings that write another table with the same name, tags and types.
func (a *Archive) like(s selection) recipe.Recipe {
	r := recipe.Recipe{TsFile: recipe.TsFile{Model: modelTable, Table: s.info.Name, Tags: append([]string{}, s.info.Tags...)}}
	if s.info.IsTree() {
		r.TsFile = a.treeSettings(s.info)
	}
	for _, field := range s.fields {
		if s.info.IsTree() {
			field.Name = unquoteLevel(field.Name)
		}
		r.Schema = append(r.Schema, recipe.TypedName{Name: field.Name, Type: field.Type.String()})
	}
	if span, err := a.spanOf(s.info, nil); err == nil {
		if unit, ok := span.plausibleUnit(); ok {
			r.TsFile.Precision = unit.String()
		}
	}
	return r
}

// treeSettings takes the levels that all paths share for the table, unless the file says better.
func (a *Archive) treeSettings(info tsfile.TableInfo) recipe.TsFile {
	settings := recipe.TsFile{Model: modelTree}
	var shared []string
	for device, err := range a.file.Devices(info, nil) {
		if err != nil {
			break
		}
		levels := tsfile.SplitPath(device.ID.String())
		if shared == nil {
			shared = levels
		}
		for !slices.Equal(shared, levels[:min(len(shared), len(levels))]) {
			shared = shared[:len(shared)-1]
		}
		if !device.IsAligned() {
			settings.Model = modelUnaligned
		}
	}
	if len(shared) > 0 {
		settings.Table = legalPath(shared)
	}
	var stated recipe.TsFile
	if json.Unmarshal([]byte(a.file.Property(pathsProperty)), &stated) == nil {
		settings.Table, settings.Tags = stated.Table, stated.Tags
	}
	return settings
}
