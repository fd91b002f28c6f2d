package regions

import (
	"bytes"
	"strings"
	"testing"
)

// rowsOf reads cells between commas and rows between bars, as a sheet would give them.
func rowsOf(text string) (rows []*Row) {
	afterBlank := false
	for line, cells := range strings.Split(text, "|") {
		if cells != "" {
			row := NewRow(nil, bytes.Split([]byte(cells), []byte(",")))
			row.Line, row.AfterBlank = line, afterBlank
			rows = append(rows, row)
		}
		afterBlank = cells == ""
	}
	return rows
}

// Each letter of want is a row: of the preamble, names, units, other header rows,
// data, and what follows the body, in which N is another header.
var layouts = []struct{ in, want string }{
	{"a,b|1,2|3,4", "ndd"},
	{"1,2|3,4", "dd"},
	{"Plant two,,||t,a,b|s,V,hPa|,Min,Avg|1,2,3|2,3,5", "pnuhdd"},
	{"t,a|1,2|2,3|3,5||a: mean of an hour,", "ndddf"},
	{"t,a|1,2|2,3|t,a|3,5", "ndddd"},
	{"t,a|1,2|2,3|Restarted at noon|t,a,b|3,5,1|4,6,2", "nddfNff"},
	{"Site,Lat,Lon|A,1.5,2.5|Year,Month,GHI|2024,1,0|2024,2,310", "ppndd"},
	{"size|M|L|42|44|46", "nddddd"},
}

func TestFind(t *testing.T) {
	for _, tc := range layouts {
		rows := rowsOf(tc.in)
		l := Find(rows, true, Stated{})
		got := []byte(strings.Repeat("p", l.Top) + strings.Repeat("h", l.First-l.Top) + strings.Repeat("d", l.End-l.First) + strings.Repeat("f", len(rows)-l.End))
		if l.Header {
			got[l.Top] = 'n'
		}
		if l.Units > 0 {
			got[l.Units] = 'u'
		}
		if l.Next > 0 {
			got[l.Next] = 'N'
		}
		if string(got) != tc.want {
			t.Errorf("%s: got %s, want %s", tc.in, got, tc.want)
		}
	}
}

// FuzzFind checks that the regions are in order.
func FuzzFind(f *testing.F) {
	for _, tc := range layouts {
		f.Add(tc.in, true, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, ended bool, headerRows uint8) {
		rows := rowsOf(text)
		l := Find(rows, ended, Stated{HeaderRows: int(headerRows % 4)})
		if l.Top > l.First || l.First > l.End || l.End > len(rows) || l.Next > 0 && l.Next < l.End || len(rows) > 0 && l.Top == l.End {
			t.Fatalf("%+v", l)
		}
		_, _ = l.Guesses(rows, false), l.Question(rows)
	})
}
