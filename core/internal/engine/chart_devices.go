package engine

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// listedDevices is how many devices a chart lists.
const listedDevices = 1000

// deviceFilter picks one device's rows, and lists the devices that it meets.
type deviceFilter struct {
	chart  *Charted
	wanted string // the key of the device, or "" for all
	words  []string
	seen   map[string]bool
	key    []byte
}

// In a device's key, each tag starts with one of these.
const (
	nullTag = "\xfe"
	textTag = "\xff"
)

func newDeviceFilter(chart *Charted, request ChartRequest) *deviceFilter {
	f := &deviceFilter{chart: chart, words: strings.Fields(strings.ToLower(request.Search)), seen: map[string]bool{}}
	for _, tag := range request.Device {
		if tag == nil || *tag == "" {
			f.wanted += nullTag
		} else {
			f.wanted += textTag + *tag
		}
	}
	chart.Devices, chart.MoreDevices = nil, false
	return f
}

// takes reports whether a row, given by its tags, is to be drawn.
func (f *deviceFilter) takes(tags []table.Column, row int) bool {
	if len(tags) == 0 || f.wanted == "" && f.chart.MoreDevices {
		return true
	}
	f.key = f.key[:0]
	for i := range tags {
		start := len(f.key)
		f.key = tags[i].AppendCell(append(f.key, textTag...), row)
		if len(f.key) == start+len(textTag) {
			f.key[start] = nullTag[0]
		}
	}
	if !f.chart.MoreDevices && !f.seen[string(f.key)] {
		f.meet(tags, row)
	}
	return f.wanted == "" || f.wanted == string(f.key)
}

// meet lists a device if it matches the search. Of the others it remembers a bounded number.
func (f *deviceFilter) meet(tags []table.Column, row int) {
	const mostSeen = 100_000
	device, text := make([]*string, len(tags)), ""
	for i := range tags {
		if value := string(tags[i].AppendCell(nil, row)); value != "" {
			device[i], text = &value, text+" "+strings.ToLower(value)
		}
	}
	matches := !slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(text, word) })
	if matches || len(f.seen) < mostSeen {
		f.seen[string(f.key)] = true
	}
	if matches && len(f.chart.Devices) == listedDevices {
		f.chart.MoreDevices = true
	} else if matches {
		f.chart.Devices = append(f.chart.Devices, device)
	}
}
