package series

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// lateSheet has a field that starts late, one with a gap, one that ends early
// and one that never has a value.
func lateSheet() *sheet {
	s := randomSheet(6, sheetShape{devices: 2, rows: 10 * mannerRows, fields: 10})
	for _, row := range s.rows {
		time := row[0].(int64)
		for column, absent := range map[int]bool{4: time < 4000, 7: 3000 < time && time < 5500, 8: time < 2000, 9: time > 7000, 10: true} {
			if absent {
				row[column] = nil
			}
		}
	}
	return s
}

func TestJoinedGroupsDoNotDependOnMemory(t *testing.T) {
	s, disk := lateSheet(), new(scratchDisk)
	roomy := s.mustBuild(t, buildJob{groupBytes: 10_000})
	tight := s.mustBuild(t, buildJob{groupBytes: 10_000, pooled: true, options: BuildOptions{Memory: 64 << 10, Scratch: disk.create}})
	if !bytes.Equal(roomy.data, tight.data) || disk.open != 0 || len(roomy.warnings) > 0 {
		t.Errorf("%d and %d bytes, %d scratch files left, warnings %v", len(roomy.data), len(tight.data), disk.open, roomy.warnings)
	}
}

func TestLateFieldThatCannotBeJoinedIsReported(t *testing.T) {
	s := lateSheet()
	for _, row := range s.rows {
		if row[0].(int64) < 500 {
			row[len(row)-1] = strings.Repeat("long", 200)
		}
	}
	want := []table.Guess{{Setting: "model", Text: `A device has a long stretch of rows without the field "温度4". ` +
		"Apache's Java table query returns nulls for that field if it starts in the stretch; Python and Rowmill return the values."}}
	if got := s.mustBuild(t, buildJob{groupBytes: 10_000}).warnings; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
