package series

import (
	"fmt"
	"strings"
	"testing"
)

func TestGroupFiles(t *testing.T) {
	const stored = "sequence/db/1/0/5-1-0-0.tsfile"
	for paths, want := range map[string]string{
		"a.tsfile b.csv": "[]",
		"a.tsfile.mods2 b.tsfile a.tsfile c.tsfile.mods":                                  "[[2 0]]",
		"a.tsfile a.tsfile.csv":                                                           "[]",
		"5-1-0-0.tsfile.resource 5-1-0-0.tsfile 6-2-0-0.tsfile a.tsfile":                  "[[1 2 0]]",
		stored + " /tmp/a.csv data/a.csv load/failed/a.tsfile":                            "[[0 3]]",
		"x/confignode/a x/datanode/wal/_0.wal x/datanode/data/" + stored + " x/notes.csv": "[[2 0 1]]",
		`d\sequence\db\1\-3\5-1-0-0.tsfile d\.iotdb-lock`:                                 "[[0 1]]",
	} {
		if got := fmt.Sprint(groupFiles(strings.Fields(paths))); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}

func TestSearchFindsDevicesPastTheListed(t *testing.T) {
	s := randomSheet(1, sheetShape{devices: 2 * listedDevices, rows: 1, fields: 1})
	archive := archiveOfBytes(t, s.mustBuild(t, buildJob{}).data)
	for words, want := range map[string][2]int{"": {2000, 1000}, "U1999 河北": {1, 1}, "u199": {11, 11}, "u1999 north": {}} {
		found, err := archive.search(archive.file.Tables()[0], words)
		if got := [2]int{int(found.MatchCount), len(found.Devices)}; err != nil || got != want {
			t.Errorf("%q: got %v, %v", words, got, err)
		}
	}
}
