package tsfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ErrDeletions says that a file of deletions cannot be read.
var ErrDeletions = errors.New("the deletions are damaged, or of a kind that is not known")

// Deletion is a range of times that IoTDB has deleted from some series of a
// TsFile. The server leaves the TsFile as it is, and lists them in a file beside it.
type Deletion struct {
	start, end int64
	// before spares the chunks from this offset on, which were written later.
	before int64

	table   string
	devices []deviceTest // all of which must hold
	fields  []string     // none for whole rows

	// pattern is the levels of a tree path, down to the measurement.
	pattern []string
}

// deviceTest asks for a device that is in a set, or else for a value of a segment.
type deviceTest struct {
	among   map[string]bool // by deviceKey
	segment int
	value   Segment
	differs bool
}

func deviceKey(id DeviceID) string { return string(appendDeviceID(nil, id.Trim())) }

// ParseMods reads the lines of a .mods file, which IoTDB wrote before version 2.
func ParseMods(data []byte) (deletions []Deletion, err error) {
	for line := range strings.Lines(string(data)) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		// The path may hold commas. After it come an offset, perhaps a first time, and a last.
		path, known := strings.CutPrefix(strings.TrimSpace(line), "DELETION,")
		var numbers []int64
		for len(numbers) < 3 {
			comma := strings.LastIndexByte(path, ',')
			number, err := strconv.ParseInt(path[comma+1:], 10, 64)
			if comma < 0 || err != nil {
				break
			}
			path, numbers = path[:comma], slices.Insert(numbers, 0, number)
		}
		if len(numbers) == 2 {
			numbers = slices.Insert(numbers, 1, math.MinInt64)
		}
		if !known || len(numbers) < 3 {
			return nil, fmt.Errorf("%w: entry %d is malformed", ErrDeletions, len(deletions)+1)
		}
		deletions = append(deletions, Deletion{before: numbers[0], start: numbers[1], end: numbers[2], pattern: SplitPath(path)})
	}
	return deletions, nil
}

// ParseMods2 reads the entries of a .mods2 file.
func ParseMods2(data []byte) (deletions []Deletion, err error) {
	const ofTable, ofTree = 0, 1
	for in := (cursor{data: data}); in.left() > 0; {
		kind := in.u8()
		d := Deletion{start: in.i64(), end: in.i64(), before: math.MaxInt64}
		switch kind {
		case ofTable:
			d.table, d.devices = string(in.varString()), parseDeviceTests(&in)
			for range in.items(in.svar()) {
				d.fields = append(d.fields, string(in.varString()))
			}
		case ofTree:
			d.pattern = SplitPath(string(in.varString()))
		default:
			in.fail()
		}
		if in.bad {
			return nil, fmt.Errorf("%w: entry %d is malformed", ErrDeletions, len(deletions)+1)
		}
		deletions = append(deletions, d)
	}
	return deletions, nil
}

// parseDeviceTests reads a predicate on tags, whose only connective is AND.
func parseDeviceTests(in *cursor) (tests []deviceTest) {
	const anyDevice, oneDevice, tagIs, and, someDevices, tagIsSet = 0, 1, 2, 3, 4, 5
	for left := 1; left > 0 && !in.bad; left-- {
		switch in.u8() {
		case anyDevice:
		case oneDevice:
			tests = append(tests, deviceTest{among: map[string]bool{deviceKey(in.deviceID()): true}})
		case someDevices:
			among := map[string]bool{}
			for range in.items(in.svar()) {
				among[deviceKey(in.deviceID())] = true
			}
			tests = append(tests, deviceTest{among: among})
		case tagIs:
			text := in.varString()
			tests = append(tests, deviceTest{value: Segment{Text: string(text), Null: text == nil}, segment: in.svar()})
		case tagIsSet:
			tests = append(tests, deviceTest{value: Segment{Null: true}, segment: in.svar(), differs: true})
		case and:
			left = in.items(left + in.items(in.svar()))
		default:
			in.fail()
		}
	}
	return tests
}

// drops reports whether the Deletion is what dropping a table's field leaves, or
// for the empty name dropping the table.
func (d *Deletion) drops(table, field string) bool {
	return d.table == table && len(d.devices) == 0 && d.start == math.MinInt64 && d.end == math.MaxInt64 && d.covers(field)
}

// covers reports whether the Deletion is of a series of the devices that it
// reaches. The empty name stands for the time column, and so for whole rows.
func (d *Deletion) covers(name string) bool {
	if d.pattern != nil {
		return name != "" && levelMatches(d.pattern[len(d.pattern)-1], name)
	}
	return len(d.fields) == 0 || slices.Contains(d.fields, name)
}

// reaches takes a device with its deviceKey.
func (d *Deletion) reaches(id DeviceID, key string) bool {
	if d.pattern != nil {
		levels, last := SplitPath(id.String()), len(d.pattern)-1
		return pathMatches(d.pattern[:last], levels) || d.pattern[last] == "**" && pathMatches(d.pattern, levels)
	}
	return len(id) > 0 && id[0].Text == d.table && !slices.ContainsFunc(d.devices, func(test deviceTest) bool {
		if test.among != nil {
			return !test.among[key]
		}
		value := Segment{Null: true}
		if 0 <= test.segment && test.segment < len(id) {
			value = id[test.segment]
		}
		return (value == test.value) == test.differs
	})
}

// pathMatches lets ** stand for one level or more.
func pathMatches(pattern, levels []string) bool {
	matched := make([]bool, len(levels)+1) // whether the pattern so far matches so many levels
	matched[0] = true
	for _, part := range pattern {
		before := matched[0]
		matched[0] = false
		for n, level := range levels {
			before, matched[n+1] = matched[n+1], before && levelMatches(part, level) || part == "**" && matched[n]
		}
	}
	return matched[len(levels)]
}

// hasWildcard follows IoTDB, to which a star is a letter unless the level starts or ends with one.
func hasWildcard(level string) bool {
	return strings.HasPrefix(level, "*") || strings.HasSuffix(level, "*")
}

func levelMatches(pattern, level string) bool {
	if !hasWildcard(pattern) {
		return pattern == level
	}
	parts := strings.Split(pattern, "*")
	rest, found := strings.CutPrefix(level, parts[0])
	for i := 1; found && i < len(parts)-1; i++ {
		_, rest, found = strings.Cut(rest, parts[i])
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}

// deletionIndex finds a device's Deletions without trying those of other devices.
type deletionIndex map[deletionHint][]*Deletion

// deletionHint is a deviceKey, or the value of a tag, or else nothing.
type deletionHint struct {
	segment int
	text    string
}

func newDeletionIndex(deletions []Deletion) deletionIndex {
	index := deletionIndex{}
	for i := range deletions {
		for _, hint := range deletions[i].hints() {
			index[hint] = append(index[hint], &deletions[i])
		}
	}
	return index
}

// hints returns some, of which each device that the Deletion reaches has just one.
func (d *Deletion) hints() (hints []deletionHint) {
	if last := len(d.pattern) - 1; last > 0 && d.pattern[last] != "**" && !slices.ContainsFunc(d.pattern[:last], hasWildcard) {
		return []deletionHint{{text: deviceKey(TreeDevice(strings.Join(d.pattern[:last], ".")))}}
	}
	for _, test := range slices.Backward(d.devices) { // later tags tend to have more values
		for key := range test.among {
			hints = append(hints, deletionHint{text: key})
		}
		switch {
		case test.among != nil:
			return hints
		case !test.value.Null && test.segment > 0:
			return []deletionHint{{test.segment, test.value.Text}}
		}
	}
	return []deletionHint{{}}
}

// appendReaching appends the Deletions that reach a device.
func (x deletionIndex) appendReaching(dst []*Deletion, id DeviceID) []*Deletion {
	if len(x) == 0 {
		return dst
	}
	key := deviceKey(id)
	hints := []deletionHint{{}, {text: key}}
	for i := 1; i < len(id); i++ {
		hints = append(hints, deletionHint{i, id[i].Text})
	}
	for _, hint := range hints {
		for _, d := range x[hint] {
			if d.reaches(id, key) {
				dst = append(dst, d)
			}
		}
	}
	return dst
}
