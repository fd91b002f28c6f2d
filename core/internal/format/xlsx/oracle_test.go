package xlsx_test

import (
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/format/xlsx"
	"rowmill/core/internal/oracle"
)

type dumped struct {
	Error  string `json:"error"`
	Sheets []struct {
		Name   string    `json:"name"`
		Rows   [][]any   `json:"rows"`
		Frozen string    `json:"frozen"`
		Bold   bool      `json:"bold"`
		Widths []float64 `json:"widths"`
	} `json:"sheets"`
}

func dump(t *testing.T, reader string, paths ...string) (books []dumped) {
	t.Helper()
	if err := json.Unmarshal(oracle.Python(t, "workbook_dump.py", nil, append([]string{reader}, paths...)...), &books); err != nil {
		t.Fatal(err)
	}
	return books
}

// sameValue compares our text with another reader's value.
func sameValue(text string, value any) bool {
	switch v := value.(type) {
	case nil: // calamine gives nothing for an error
		return text == "" || text[0] == '#'
	case float64:
		number, err := strconv.ParseFloat(text, 64)
		return err == nil && number == v
	case map[string]any:
		short := func(time string) string { return strings.TrimSuffix(strings.TrimSuffix(time, ".000"), "T00:00:00") }
		return short(text) == short(fmt.Sprint(v["time"]))
	}
	return text == fmt.Sprint(value)
}

func TestPublicWorkbooksReadAsInCalamine(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(oracle.Root(t), "../shared/workbooks/*"))
	if len(paths) == 0 {
		t.Skip("SKIPPED: ../shared/workbooks is absent")
	}
	refused := map[string]string{"date.ods": "(.ods)", "date.xls": "(.xls)", "date.xlsb": "(.xlsb)", "pass_protected.xlsx": "protected by a password"}
	for i, want := range dump(t, "calamine", paths...) {
		name := filepath.Base(paths[i])
		t.Run(name, func(t *testing.T) {
			content, err := os.ReadFile(paths[i])
			if err != nil {
				t.Fatal(err)
			}
			if cause, is := refused[name]; is || want.Error != "" {
				if got := convert(t, name, string(content), ""); got.err == nil || !strings.Contains(got.err.Error(), cause) {
					t.Errorf("got %s, want a refusal with %q; calamine says %s", got, cause, want.Error)
				}
				return
			}
			for _, sheet := range want.Sheets {
				width := 1
				for _, row := range sheet.Rows {
					width = max(width, len(row))
				}
				flags := fmt.Sprintf("header=false skip-lines=0 width=%d from-table=%s", width, strings.ReplaceAll(sheet.Name, " ", "%20"))
				got := convert(t, name, string(content), flags)
				// encoding/csv would drop the CR of a CRLF in a cell.
				rows, err := csv.NewReader(strings.NewReader(strings.ReplaceAll(got.String(), "\r", "\x00"))).ReadAll()
				if got.err != nil || err != nil {
					t.Fatalf("sheet %q: %v, %v", sheet.Name, got.err, err)
				}
				for r := range max(len(rows), len(sheet.Rows)) {
					for c := range width + 1 {
						if text, value := strings.ReplaceAll(cellAt(rows, r, c), "\x00", "\r"), cellAt(sheet.Rows, r, c); !sameValue(text, value) {
							t.Fatalf("sheet %q, row %d, column %d is %q, and in calamine %#v", sheet.Name, r+1, c+1, text, value)
						}
					}
				}
			}
		})
	}
}

func cellAt[T any](rows [][]T, row, column int) (cell T) {
	if row < len(rows) && column < len(rows[row]) {
		return rows[row][column]
	}
	return cell
}

func TestOthersReadWhatWeWrite(t *testing.T) {
	xlsx.Shrink(t, 0, 100, 4)
	const input = "=name,zip,id,count,ratio,ok,day,seen,at,clock\n" +
		"=1+1,007,1234567890123456,123456789012,0.30000000000000004,true,2024-02-29,2024-03-31T02:30:00,2024-07-01T10:00:00.250Z,23:59:59\n" +
		"\" <a> & \"\"b\"\"\r\n温😀 \",90210,12345678901234567890,-7,1e-300,false,1900-03-01,9999-12-31T23:59:59,2024-01-01T23:30:00Z,00:00:01\n" +
		"@x,,,,,,,,,\n" +
		",,,5,,,1899-12-31,,,\n"
	time := func(text string) any { return map[string]any{"time": text} }
	header := []any{"=name", "zip", "id", "count", "ratio", "ok", "day", "seen", "at", "clock"}
	want := [][][]any{{
		header,
		{"=1+1", "007", "1234567890123456", 123456789012.0, 0.30000000000000004, true, time("2024-02-29"), time("2024-03-31T02:30:00.000"), time("2024-07-01T12:00:00.250"), time("23:59:59.000")},
		{" <a> & \"b\"\r\n温😀 ", "90210", "12345678901234567890", -7.0, 1e-300, false, time("1900-03-01"), time("9999-12-31T23:59:59.000"), time("2024-01-02T00:30:00.000"), time("00:00:01.000")},
		{"@x", nil, nil, nil, nil, nil, nil, nil, nil, nil},
	}, {
		header, {nil, nil, nil, 5.0, nil, nil, "1899-12-31", nil, nil, nil},
	}}
	got := convert(t, "a[1]:b.csv", input, "to=xlsx out-zone=Europe/Berlin")
	path := filepath.Join(t.TempDir(), "out.xlsx")
	if err := os.WriteFile(path, []byte(got.String()), 0o600); got.err != nil || err != nil {
		t.Fatal(got.err, err)
	}
	for _, reader := range []string{"openpyxl", "calamine"} {
		read := dump(t, reader, path)[0]
		if len(read.Sheets) != 2 {
			t.Fatalf("%s reads %d sheets: %s", reader, len(read.Sheets), read.Error)
		}
		for i, sheet := range read.Sheets {
			if name := []string{"a_1__b", "a_1__b (2)"}[i]; sheet.Name != name {
				t.Errorf("%s: sheet %d is %q, want %q", reader, i, sheet.Name, name)
			}
			for _, row := range sheet.Rows[1:] {
				if day, is := row[6].(map[string]any); is { // openpyxl has no date without a time
					row[6] = time(strings.TrimSuffix(day["time"].(string), "T00:00:00.000"))
				}
			}
			if !reflect.DeepEqual(sheet.Rows, want[i]) {
				t.Errorf("%s reads\n%#v\nwant\n%#v", reader, sheet.Rows, want[i])
			}
			widths := sheet.Widths
			if reader == "openpyxl" && (sheet.Frozen != "A2" || !sheet.Bold || len(widths) != 10 || widths[8] < 23 || slices.Max(widths) > 30) {
				t.Errorf("frozen at %q, bold %v, widths %v", sheet.Frozen, sheet.Bold, widths)
			}
		}
	}
}
