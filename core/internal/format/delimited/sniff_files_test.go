package delimited_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/charset"
	"rowmill/core/recipe"
)

// sniffFile finds a file's encoding and layout, as a conversion does.
func sniffFile(t *testing.T, path string) sniffedTable {
	t.Helper()
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if problem := charset.Binary(raw); problem != nil {
		t.Fatal(problem)
	}
	name, size := charset.Mark(raw)
	if name == "" {
		if name, _, err = charset.Detect(raw, false, ""); err != nil {
			t.Fatal(err)
		}
	}
	codec, err := charset.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return readSniffed(t, codec.Decode(nil, raw[size:]), recipe.Input{})
}

func TestSniffInputs(t *testing.T) {
	paths, _ := filepath.Glob("../../../../testdata/inputs/*.csv")
	if len(paths) == 0 {
		t.Fatal("testdata/inputs is empty")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := sniffFile(t, path)
			text, err := os.ReadFile(strings.TrimSuffix(path, ".csv") + ".want.json")
			if err != nil {
				t.Fatal(err)
			}
			if bytes.HasPrefix(text, []byte(`{"error"`)) {
				if !slices.ContainsFunc(got.rows, func(row []string) bool { return row == nil }) {
					t.Errorf("no row is rejected: %s", got)
				}
				return
			}
			var want [][]string
			if err := json.Unmarshal(text, &want); err != nil {
				t.Fatal(err)
			}
			if !*got.settings.Header || !reflect.DeepEqual(got.rows, want) {
				t.Errorf("got %.300s", got)
			}
		})
	}
}

// TestSniffCorpus reads files from open-data portals, which have no licence and
// so are not in the repository. The Pollock benchmark's authors labelled them.
func TestSniffCorpus(t *testing.T) {
	const corpus = "../../../../../shared/corpus"
	paths, _ := filepath.Glob(corpus + "/csv/*")
	if len(paths) == 0 {
		t.Skip("the corpus is absent")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := sniffFile(t, path)
			t.Log(got.guesses)
			if at := slices.IndexFunc(got.rows, func(row []string) bool { return row == nil }); at >= 0 {
				t.Errorf("row %d is rejected", at+1)
			}
			clean, err := os.ReadFile(filepath.Join(corpus, "clean", filepath.Base(path)))
			if err != nil {
				return // not labelled
			}
			reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(clean, []byte("\uFEFF"))))
			reader.FieldsPerRecord, reader.LazyQuotes = -1, true
			want, err := reader.ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(withoutPadding(got.rows), withoutPadding(want)) {
				t.Errorf("got %.300s", got)
			}
		})
	}
}

// withoutPadding drops blank rows, spaces around cells and trailing empty cells.
func withoutPadding(rows [][]string) (out [][]string) {
	for _, row := range rows {
		used := 0
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
			if row[i] != "" {
				used = i + 1
			}
		}
		if used > 0 {
			out = append(out, row[:used])
		}
	}
	return out
}
