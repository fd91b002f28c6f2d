package series

import (
	"math"
	"slices"
	"strings"

	"rowmill/core/tsfile"
)

// listedDevices is how many devices of a table a Description lists.
const listedDevices = 1000

// Description sums up a TsFile from its metadata, without decoding a page. Numbers
// that may not fit JavaScript's are strings in JSON.
type Description struct {
	Version int                `json:"version"`
	Model   string             `json:"model"` // "table", "tree" or "mixed"
	Tables  []TableDescription `json:"tables"`
}

// TableDescription sums up a table, or the tree model.
type TableDescription struct {
	Name        string              `json:"name"`
	Columns     []ColumnDescription `json:"columns"` // as a Scan of everything has them
	DeviceCount int64               `json:"deviceCount,string"`
	// Devices has the tags, or the path, of the first devices. A null tag is nil.
	Devices [][]*string `json:"devices"`
	Rows    int64       `json:"rows,string"`
	// RowsExact is false if only decoding could tell. Rows then counts each
	// device's longest series.
	RowsExact bool  `json:"rowsExact"`
	Start     int64 `json:"start,string"` // the first time, or 0 if there are no rows
	End       int64 `json:"end,string"`
}

// ColumnDescription sums up a column.
type ColumnDescription struct {
	Name         string   `json:"name"`
	Type         string   `json:"type"`
	Role         string   `json:"role"` // "time", "tag", "device" or "field"
	Encodings    []string `json:"encodings"`
	Compressions []string `json:"compressions"`
	Bytes        int64    `json:"bytes,string"`  // of its chunks; tags have none
	Values       int64    `json:"values,string"` // in its chunks
}

// Describe reads the whole index, and the header of every chunk.
func (a *Archive) Describe() (Description, error) {
	description := Description{Version: a.file.Version(), Model: "table"}
	for _, info := range a.file.Tables() {
		summary, err := a.describeTable(info)
		if err != nil {
			return Description{}, readProblem(err)
		}
		description.Tables = append(description.Tables, summary)
		if info.IsTree() {
			description.Model = "tree"
		} else if description.Model == "tree" { // which sorts first
			description.Model = "mixed"
		}
	}
	return description, nil
}

func (a *Archive) describeTable(info tsfile.TableInfo) (TableDescription, error) {
	t := TableDescription{Name: info.Name, RowsExact: !a.layered, Start: math.MaxInt64, End: math.MinInt64}
	fields, err := a.file.Fields(info, nil)
	if err != nil {
		return t, err
	}
	places, counts := t.addColumns(info, fields), map[string]int64{}
	for device, err := range a.file.Devices(info, nil) {
		if err != nil {
			return t, err
		}
		t.addDevice(info, device, counts)
		for _, series := range device.Series {
			place, ok := places[series.FieldInfo]
			if !ok {
				continue
			}
			if err := t.Columns[place].addSeries(a.file, series); err != nil {
				return t, err
			}
		}
	}
	if t.Rows == 0 {
		t.Start, t.End = 0, 0
	}
	return t, nil
}

// addColumns returns the position of each series' column.
func (t *TableDescription) addColumns(info tsfile.TableInfo, fields []tsfile.FieldInfo) map[tsfile.FieldInfo]int {
	places := map[tsfile.FieldInfo]int{{Type: tsfile.Vector}: 0}
	keys := len(keyNames(info))
	for i, name := range columnNames(info, fields) {
		column := ColumnDescription{Name: name, Type: tsfile.String.String(), Role: "tag"}
		switch {
		case i == 0:
			column.Type, column.Role = tsfile.Timestamp.String(), "time"
		case i > keys:
			field := fields[i-1-keys]
			column.Type, column.Role, places[field] = field.Type.String(), "field", i
		case info.IsTree():
			column.Role = "device"
		}
		t.Columns = append(t.Columns, column)
	}
	return places
}

func (t *TableDescription) addDevice(info tsfile.TableInfo, device *tsfile.DeviceInfo, counts map[string]int64) {
	t.DeviceCount++
	if t.DeviceCount <= listedDevices {
		t.Devices = append(t.Devices, keysOf(info, device.ID))
	}
	var rows, fullestField int64
	clear(counts)
	for _, series := range device.Series {
		counts[series.Name] += series.Count // a server has it in several files
		if series.Count > 0 {
			rows, t.Start, t.End = max(rows, counts[series.Name]), min(t.Start, series.Start), max(t.End, series.End)
		}
		if series.Type != tsfile.Vector {
			fullestField = max(fullestField, counts[series.Name])
		}
	}
	switch {
	case !device.IsAligned():
		t.RowsExact = t.RowsExact && len(device.Series) <= 1
	case info.IsTree() && fullestField < rows: // it leaves out rows without values
		t.RowsExact, rows = false, fullestField
	}
	t.Rows += rows
}

func (c *ColumnDescription) addSeries(file *tsfile.Reader, series tsfile.SeriesInfo) error {
	add := func(names []string, name string) []string {
		if slices.Contains(names, name) {
			return names
		}
		return append(names, name)
	}
	c.Values += series.Count
	for chunk, err := range file.Chunks(series) {
		if err != nil {
			return err
		}
		c.Bytes += chunk.Bytes
		c.Encodings, c.Compressions = add(c.Encodings, chunk.Encoding.String()), add(c.Compressions, chunk.Compression.String())
	}
	return nil
}

// keysOf returns a device's tags, or its path. A null tag is nil.
func keysOf(info tsfile.TableInfo, id tsfile.DeviceID) []*string {
	values := make([]*string, len(keyNames(info)))
	for tag := range values {
		if value := keyOf(id, tag, info.IsTree()); !value.Null {
			values[tag] = &value.Text
		}
	}
	return values
}

// Matches is the devices that a search found.
type Matches struct {
	// Devices has the first of them, as a TableDescription does.
	Devices    [][]*string `json:"devices"`
	MatchCount int64       `json:"matchCount,string"`
}

// search finds the devices whose tags hold each word of a text, in any case.
func (a *Archive) search(info tsfile.TableInfo, text string) (found Matches, err error) {
	words := strings.Fields(strings.ToLower(text))
	hasWords := func(id tsfile.DeviceID) bool {
		var tags strings.Builder
		for tag := range keyNames(info) {
			tags.WriteString(strings.ToLower(keyOf(id, tag, info.IsTree()).Text) + " ")
		}
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(tags.String(), word) })
	}
	for device, err := range a.file.Devices(info, hasWords) {
		if err != nil {
			return found, readProblem(err)
		}
		found.MatchCount++
		if found.MatchCount <= listedDevices {
			found.Devices = append(found.Devices, keysOf(info, device.ID))
		}
	}
	return found, nil
}
