//go:build unix && !race

package iotdb

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

var (
	codeBlock = regexp.MustCompile("(?ms)(?:`([\\w.-]+)`:\n\n)?^```(\\w+)\n(.*?)^```$")
	loadPath  = regexp.MustCompile(`LOAD '/data/`)
)

// testDocs runs docs/tsfile.md from top to bottom. A csv block after a file's name is that
// file, and any other is what the last command or query gives.
func (s *server) testDocs(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(oracle.Root(t), "docs", "tsfile.md"))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	var result, notes string
	ran := map[string]int{}
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		name, language, text := block[1], block[2], block[3]
		ran[language]++
		switch {
		case language == "csv" && name != "":
			writeFile(t, filepath.Join(folder, name), text)
		case language == "csv" && result != text:
			t.Errorf("the page has\n%sfor\n%s", text, result)
		case language == "sh":
			var more string
			result, more = s.mustShell(t, folder, strings.ReplaceAll(text, "/opt/iotdb/data", s.dataFolder()))
			notes += more
		case language == "sql":
			for statement := range strings.SplitSeq(strings.TrimSuffix(text, ";\n"), ";\n") {
				statement = loadPath.ReplaceAllLiteralString(statement, "LOAD '"+folder+"/")
				if strings.HasPrefix(statement, "LOAD") && !strings.Contains(notes, statement) {
					t.Errorf("no command has printed %s", statement)
				}
				result = s.do(t, "table", "%s", statement).csv()
			}
		}
	}
	if ran["sh"] == 0 || ran["sql"] == 0 || ran["csv"] == 0 {
		t.Errorf("the page has only %v", ran)
	}
}

func (a answer) csv() string {
	text := strings.Join(a.Columns, ",") + "\n"
	for _, cells := range a.Rows {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			if cell != nil {
				texts[i] = *cell
			}
		}
		text += strings.Join(texts, ",") + "\n"
	}
	return text
}
