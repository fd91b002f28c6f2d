package table_test

import (
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

func TestUniqueNames(t *testing.T) {
	for in, want := range map[string]string{
		"a,b":           "a,b",
		"a,a,a":         "a,a_2,a_3",
		"a,a,a_2":       "a,a_3,a_2",
		",x,":           "column_1,x,column_3",
		",column_1":     "column_1_2,column_1",
		"a,a_2,a_2,a,a": "a,a_2,a_2_2,a_3,a_4",
	} {
		if got := strings.Join(table.UniqueNames(strings.Split(in, ",")), ","); got != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	valid := []string{"double", "delimiter", "int", "float"}
	for word, want := range map[string]string{"DOUBEL": "double", "delimeter": "delimiter", "itn": "int", "x": "", "": "", "geometry": ""} {
		if got := table.Nearest(word, valid); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
