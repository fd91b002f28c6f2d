package series

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// A null tag prints as an empty one does, so the empty value selects both. These select one.
const (
	nullTag  = `\N`
	emptyTag = `""`
)

// selection is the rows of a table that the settings choose.
type selection struct {
	info  tsfile.TableInfo
	query tsfile.Query
	unit  table.Unit
	// fields are all that its devices have.
	fields []tsfile.FieldInfo
}

// choose takes the zone of a Since or Until that names none, which may be nil.
func (a *Archive) choose(name string, in recipe.Input, zone *time.Location) (s selection, err error) {
	if s.info, err = a.findTable(name); err != nil {
		return s, err
	}
	if s.unit, err = statedUnit(in.TimeUnit); err != nil {
		return s, err
	}
	unitOfDates := func() (table.Unit, error) {
		if s.unit != table.Unitless {
			return s.unit, nil
		}
		span, err := a.spanOf(s.info, nil)
		unit, _ := span.plausibleUnit()
		return unit, err
	}
	s.query.Unchecked = a.unchecked
	if s.query.Since, err = timeBound("since", in.Since, zone, unitOfDates); err != nil {
		return s, err
	}
	if s.query.Until, err = timeBound("until", in.Until, zone, unitOfDates); err != nil {
		return s, err
	}
	if s.query.Device, err = deviceFilter(s.info, in.Where); err != nil {
		return s, err
	}
	if s.fields, err = a.file.Fields(s.info, s.query.Device); err != nil {
		return s, readProblem(err)
	}
	return s, nil
}

// deviceFilter accepts the devices with the given tags.
func deviceFilter(info tsfile.TableInfo, where map[string]string) (func(tsfile.DeviceID) bool, error) {
	if len(where) == 0 {
		return nil, nil
	}
	finder := newNameFinder("tag", "where", keyNames(info))
	var tags []int
	var values []string
	for _, name := range slices.Sorted(maps.Keys(where)) {
		tag, err := finder.find(name)
		if err != nil {
			return nil, err
		}
		tags, values = append(tags, tag), append(values, where[name])
	}
	return func(id tsfile.DeviceID) bool {
		for i, tag := range tags {
			key, value := keyOf(id, tag, info.IsTree()), values[i]
			matches := key.Text == value || value == nullTag && key.Null || value == emptyTag && key == tsfile.Segment{}
			if !matches {
				return false
			}
		}
		return true
	}, nil
}

// whyEmpty says why a selection has no rows, if it has none.
func (a *Archive) whyEmpty(s selection, in recipe.Input) ([]table.Guess, error) {
	query := s.query
	if query.Device == nil && query.Since == nil && query.Until == nil {
		return nil, nil
	}
	query.Fields = slices.DeleteFunc(append([]tsfile.FieldInfo{}, s.fields...), func(f tsfile.FieldInfo) bool { return !s.info.IsTree() || !f.Type.IsValue() })
	scanner, err := a.file.Scan(s.info, query)
	if err != nil {
		return nil, readProblem(err)
	}
	for _, err := range scanner.Frames() {
		if err != nil {
			return nil, readProblem(err)
		}
		return nil, nil
	}
	span, err := a.spanOf(s.info, query.Device)
	switch {
	case err != nil:
		return nil, err
	case span.isEmpty() && query.Device != nil:
		return []table.Guess{{Setting: "where", Text: a.describeMiss(s.info, in.Where)}}, nil
	case span.isEmpty():
		return nil, nil
	}
	setting, unit := "since", s.unit
	if query.Until != nil && (query.Since == nil || *query.Until < span.start) {
		setting = "until"
	}
	if query.Since != nil && query.Until != nil && *query.Since > *query.Until {
		return []table.Guess{{Setting: setting, Text: "No row is selected: the range of times ends before it starts."}}, nil
	}
	if plausible, ok := span.plausibleUnit(); ok && unit == table.Unitless {
		unit = plausible
	}
	return []table.Guess{{Setting: setting, Text: "No row is in the selected range of times. The rows run from " + span.in(unit) + "."}}, nil
}

// describeMiss says that no device has some tags, and shows one that there is.
func (a *Archive) describeMiss(info tsfile.TableInfo, where map[string]string) string {
	var asked, example []string
	for _, name := range slices.Sorted(maps.Keys(where)) {
		asked = append(asked, fmt.Sprintf("%s=%q", name, where[name]))
	}
	for device, err := range a.file.Devices(info, nil) {
		for tag, name := range keyNames(info) {
			if err == nil {
				example = append(example, fmt.Sprintf("%s=%q", name, keyOf(device.ID, tag, info.IsTree()).Text))
			}
		}
		break
	}
	text := "No device has " + strings.Join(asked, " and ") + "."
	if example != nil {
		text += " The first has " + strings.Join(example, " and ") + "."
	}
	return text
}
