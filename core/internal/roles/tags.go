package roles

import (
	"cmp"
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

const (
	// maxKeys bounds the search for the columns that separate devices, and the
	// count of columns that may merely describe them.
	maxKeys = 8
	// manyClashes are too many to put down to rows that were logged twice.
	manyClashes = 8
)

// Known is what is known of columns from outside the sample.
type Known struct {
	// Tags are sure to be tags. Readings hold numbers with words among them.
	Tags, Readings []int
}

// ChooseTags returns, in order, the columns that tell devices apart or describe
// them. It takes those that are named for a device, then those that separate
// rows of the same time, then text that is constant for each device.
func ChooseTags(sample *table.Batch, time Time, known Known, conventions parse.Conventions) []int {
	v, timeColumns := newView(sample, conventions), time.Columns()
	s := search{devices: partitionBy(len(v.rows), func(int) bool { return true })}
	s.times = s.devices
	for _, column := range timeColumns {
		s.times = s.times.split(v.partition(column))
	}
	s.points = s.times
	for _, i := range known.Tags {
		s.take(&candidate{index: i, partition: v.partition(i)})
	}
	for i := range sample.Columns {
		if slices.Contains(timeColumns, i) || slices.Contains(known.Tags, i) {
			continue
		}
		if c := v.candidate(i); c != nil && c.hint == ownerHint && len(s.tags) < maxKeys {
			s.take(c)
		} else if c != nil && !s.isRowID(c) && (c.groups > 1 || !isLegend(sample.Columns[i].Name)) && (c.hint == keyHint || !slices.Contains(known.Readings, i)) {
			s.candidates = append(s.candidates, c)
		}
	}
	s.separate()
	s.describe()
	slices.Sort(s.tags)
	if len(s.tags)+len(timeColumns) == len(sample.Columns) {
		s.leaveAField(v)
	}
	return s.tags
}

// isLegend knows the names of values that say how others are to be read, such as hourly_units.time.
func isLegend(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "units.") || strings.Contains(name, "timezone")
}

// leaveAField gives back the last tag that the rows can do without, since IoTDB
// loads no table that has only tags.
func (s *search) leaveAField(v *view) {
	for i := range slices.Backward(s.tags) {
		others, points := slices.Delete(slices.Clone(s.tags), i, i+1), s.times
		for _, tag := range others {
			points = points.split(v.partition(tag))
		}
		if points.repeats() == 0 {
			s.tags = others
			return
		}
	}
}

// search is the state of ChooseTags. A clash is a row with the time and the tags
// of an earlier one.
type search struct {
	candidates []*candidate
	tags       []int
	// The rows by time, by tags, and by both.
	times, devices, points partition
}

func (s *search) take(c *candidate) {
	s.tags = append(slices.Clip(s.tags), c.index)
	s.devices, s.points = s.devices.split(c.partition), s.points.split(c.partition)
}

func (s *search) rows() int { return len(s.times.group) }

// isRowID reports whether a column never repeats although times pass. In a
// sample of one or two times, the column of a great many devices does the same.
func (s *search) isRowID(c *candidate) bool {
	return c.repeats() == 0 && s.rows() > 1 && (s.times.groups > 2 || s.times.largest() < manyClashes && c.hint == noHint && c.numeric)
}

// separate adds tags while rows clash. Columns that do not, together, settle
// nearly every clash are readings that differ by chance, and are given back.
func (s *search) separate() {
	sure := *s
	for range maxKeys {
		c := s.bestSeparator()
		if c == nil {
			break
		}
		s.take(c)
		if s.points.repeats()*10 <= sure.points.repeats() {
			sure = *s
		}
	}
	*s = sure
	if s.points.repeats()*4 < s.rows() {
		return
	}
	// Rows that are logged twice leave clashes that no column settles.
	if c := s.bestSeparator(); c != nil && c.hint <= keyHint {
		s.take(c)
	}
}

// bestSeparator prefers a likely name, then text, then the most clashes
// settled, then the fewest values.
func (s *search) bestSeparator() (best *candidate) {
	clashes, bestLeft := s.points.repeats(), 0
	if clashes == 0 {
		return nil
	}
	crowd := s.times.largest()
	for _, c := range s.candidates {
		if slices.Contains(s.tags, c.index) {
			continue
		}
		left := s.points.split(c.partition).repeats()
		if left == clashes || !s.mayBeKey(c, clashes, left, crowd) {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(c.doubt(), best.doubt()), cmp.Compare(left, bestLeft), cmp.Compare(c.groups, best.groups)) < 0 {
			best, bestLeft = c, left
		}
	}
	return best
}

func (c *candidate) doubt() int {
	switch {
	case c.hint <= keyHint:
		return 0
	case !c.numeric:
		return 1
	}
	return 2
}

// mayBeKey weighs a column that settles some clashes. crowd is the most rows
// that share a time.
func (s *search) mayBeKey(c *candidate, clashes, left, crowd int) bool {
	common := clashes*4 >= s.rows() && clashes > 1
	recurs := c.groups*2 <= s.rows()
	switch {
	case c.hint == keyHint:
		return common || left == 0 && (recurs || !c.numeric || clashes >= manyClashes)
	case !c.numeric:
		return common || left == 0 && (clashes >= manyClashes || c.runs()*4 <= s.rows() || s.rows() <= 3)
	case c.hint == twoFacedHint && left == 0 && clashes >= manyClashes:
		return true
	case s.times.groups <= 2 && crowd >= manyClashes:
		return common && left*10 <= clashes
	}
	// An integer with no telling name: the same few must come back at each time.
	return common && recurs && s.devices.split(c.partition).groups <= crowd+crowd/2 ||
		left == 0 && clashes >= manyClashes && c.runs()*4 <= s.rows()
}

// describe adds the text and the keys that are constant for each device or, in
// a file with no tags so far, for each stretch of rows.
func (s *search) describe() {
	var found []int
	for _, c := range s.candidates {
		if c.numeric && c.hint != keyHint || slices.Contains(s.tags, c.index) {
			continue
		}
		constant := s.devices.repeats() > 0 && s.devices.split(c.partition).groups == s.devices.groups
		blockwise := len(s.tags) == 0 && c.runs() == c.groups && c.groups*2 <= s.rows()
		if constant || blockwise {
			found = append(found, c.index)
		}
	}
	if len(found) <= maxKeys { // more are the states of a wide table
		s.tags = append(s.tags, found...)
	}
}
