//go:build unix

package main

import (
	"encoding/json/v2"
	"reflect"
	"strings"
	"testing"

	"rowmill/core"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

func TestWrongUsage(t *testing.T) {
	var scenarios []scenario
	for line, message := range map[string]string{
		"":                              "a command is needed; use one of convert, csv2tsfile, inspect, or --help",
		"conver":                        `unknown command "conver"; did you mean "convert"?`,
		"convert a.csv --delimter ,":    `unknown flag "--delimter"; did you mean "--delimiter"?`,
		"convert a.csv --frobnicate":    `unknown flag "--frobnicate"; see rowmill convert --help`,
		"convert a.csv -to tsv":         `unknown flag "-to"; did you mean "--to"?`,
		"convert a.csv --to xml":        `--to: unknown value "xml"; use one of csv, tsv, excel-csv, json, jsonl, tsfile, xlsx, parquet, arrow, arrow-stream`,
		"convert a.csv --on-error":      "--on-error needs a value: reject, stop",
		"convert a.csv --threads many":  `--threads: "many" is not a whole number up to 65535`,
		"convert a.csv --quiet=very":    `--quiet: "very" is not true or false`,
		"convert a.csv --header false":  "there is no file named false; a switch takes its value after an equals sign, as in --header=false",
		"convert a.csv --select flw":    `unknown column "flw"; did you mean "flow"?`,
		"convert a.csv -o a.ods":        "Rowmill does not write .ods files; name a .csv, .tsv, .json, .jsonl, .tsfile, .xlsx, .parquet, .arrow or .arrows file, or give the format with --to",
		"convert .":                     ". is a folder; name the files in it",
		"convert - -":                   "standard input is named twice",
		"convert a.csv --report -":      "standard output is named for two results; name a file for all but one",
		"convert a.csv --report .":      "--report names the folder .; name a file",
		"convert a.csv -o b --report b": "b is named for two results; give each its own name",
		"convert a.csv --split-rows 1":  "the result is split into several files, which standard output cannot take; name a folder or a file with -o",
		"inspect a.csv a.csv":           "inspect takes one input, not 2; inspect them one at a time",

		"convert a.csv a.csv -o out/ --rejects b": "each input has its own rejected rows, and --rejects names one file; end it with a slash to make it a folder",
	} {
		scenarios = append(scenarios, scenario{line: "rowmill " + line, status: exitUsage, stderr: "rowmill: " + message + "\n"})
	}
	play(t, files{"a.csv": pumps}, scenarios)
}

func TestEveryFlagIsInHelpAndManual(t *testing.T) {
	s := newSandbox(t, nil)
	for _, command := range []string{"convert", "inspect"} {
		help := s.output(command, "--help")
		for _, setting := range recipe.Settings() {
			if !strings.Contains(help, "\n  --"+setting.Flag+" "+setting.Placeholder) && !strings.Contains(help, "\n  --"+setting.Flag+"[=false]") {
				t.Errorf("%s --help lacks --%s", command, setting.Flag)
			}
		}
	}
	manual := s.read(root + "/docs/command.md")
	for _, command := range new(app).command().Commands() {
		help := s.output(command.Name(), "-h")
		_, own, _ := strings.Cut(help, "\nFlags:")
		own, _, _ = strings.Cut(own, "\nOutput:")
		for word := range strings.FieldsSeq(own) {
			if strings.HasPrefix(word, "--") && !strings.Contains(manual, "`"+word) {
				t.Errorf("docs/command.md lacks %s", word)
			}
		}
		if !strings.Contains(help, "Examples:\n  rowmill "+command.Name()) {
			t.Errorf("%s --help has no example", command.Name())
		}
	}
}

func TestChoiceOfFormat(t *testing.T) {
	play(t, files{
		"a.csv": pumps, "r.csv": readings, "monad.json": `{"delimiter": ";"}`, "excel.json": `{"version": 1, "output": {"format": "excel-csv"}}`,
	}, []scenario{
		{line: "rowmill convert a.csv", stdout: pumps, stderr: layoutNotes + "a.csv: 2 rows written to standard output\n"},
		{line: "rowmill convert -q --to tsv < a.csv", stdout: pumpsTSV},
		{line: "rowmill convert -q a.csv --to json --to tsv -o b.csv", changes: files{"b.csv": pumpsTSV}},
		{line: "rowmill convert -q a.csv -o B.TSV", changes: files{"B.TSV": pumpsTSV}},
		{line: "rowmill convert -q a.csv -o b.txt", changes: files{"b.txt": pumps}},
		{line: "rowmill convert -q a.csv -o b.ndjson", changes: files{"b.ndjson": `{"pump":"P1","flow":4}` + "\n" + `{"pump":"P2","flow":5.5}` + "\n"}},
		{line: "rowmill convert -q r.csv --time time -o out/", changes: files{"out/r.tsfile": stored}},
		{line: "rowmill convert -q r.csv --tags site > r.bin", changes: files{"r.bin": stored}},
		{line: "rowmill convert -q r.csv --tags site -o b.csv", changes: files{"b.csv": readings}},
		{line: "rowmill convert -q a.csv --config monad.json -o out/", changes: files{"out/a.csv": "flow;pump\n4;P1\n5.5;P2\n"}},
		{line: "rowmill convert -q a.csv --config monad.json -o b.tsv", changes: files{"b.tsv": "flow\tpump\n4\tP1\n5.5\tP2\n"}},
		{line: "rowmill convert -q a.csv --config excel.json -o b.csv", changes: files{"b.csv": "\uFEFFpump,flow\r\nP1,4\r\nP2,5.5\r\n"}},
	})
}

func TestPlacesOfResults(t *testing.T) {
	const first, second = "pump,flow\nP1,4\n", "pump,flow\nP2,5.5\n"
	play(t, files{
		"a.csv": pumps, "old.tsv": "old", "link.tsv": "-> deep/er/../link", "deep/link": "-> real.tsv", "deep/er/": "", "jump": "-> deep/er",
	}, []scenario{
		{name: "a file is replaced, and keeps its mode", line: "chmod 600 old.tsv; rowmill convert -q a.csv -o old.tsv; ls -l old.tsv | cut -c 1-10",
			stdout: "-rw-------\n", changes: files{"old.tsv": pumpsTSV}},
		{name: "a read-only file is not", line: "chmod 444 old.tsv; rowmill convert -q a.csv -o old.tsv",
			status: exitFailed, stderr: "rowmill: cannot write old.tsv: permission denied\n"},
		{name: "a folder whose name is not UTF-8", line: `d=$(printf 'caf\351'); mkdir $d || exit 0; rowmill convert -q a.csv -o $d/ && cmp a.csv $d/a.csv && rm -r $d`},
		{name: "links are followed", line: "rowmill convert -q a.csv -o link.tsv", changes: files{"deep/real.tsv": pumpsTSV}},
		{name: "the parent of a linked folder", line: "cd jump; rowmill convert -q ../../a.csv -o ../b.tsv", changes: files{"deep/b.tsv": pumpsTSV}},
		{name: "a missing folder", line: "rowmill convert a.csv -o no/b.tsv", status: exitFailed, stderr: "rowmill: cannot write no/b.tsv: no such file or directory\n"},
		{name: "a missing input", line: "rowmill convert b.csv -o new/", status: exitFailed, stderr: "rowmill: cannot read b.csv: no such file or directory\n"},
		{name: "the null device", line: "rowmill convert -q a.csv --split-rows 1 -o /dev/null && test -c /dev/null"},
		{name: "standard output by name appends", line: "rowmill convert -q a.csv -o /dev/stdout >> old.tsv", changes: files{"old.tsv": "old" + pumps}},
		{name: "a named pipe", line: "mkfifo p; rowmill convert -q a.csv -o p & cat p; wait; test -p p && rm p", stdout: pumps},
		{name: "parts take the output's stem", line: "rowmill convert a.csv --split-rows 1 -o 'deep/my: part.txt'",
			stderr:  layoutNotes + "a.csv: 2 rows written to deep/my: part_1.txt, deep/my: part_2.txt\n",
			changes: files{"deep/my: part_1.txt": first, "deep/my: part_2.txt": second}},
		{name: "parts in a folder", line: "rowmill convert -q a.csv --split-rows 1 -o deep", changes: files{"deep/a_1.csv": first, "deep/a_2.csv": second}},
		{name: "one part is not numbered", line: "rowmill convert -q a.csv --split-rows 2", stdout: pumps},
		{name: "standard input that was partly read", line: "{ read -r line; rowmill convert -q --header=false; } < a.csv", stdout: "P1,4\nP2,5.5\n"},
	})
}

func TestSeveralTables(t *testing.T) {
	var file strings.Builder
	w := tsfile.NewWriter(&file, nil)
	for i, name := range []string{"pumps", "../valves"} {
		schema := tsfile.NewTable(name, []string{"site"}, tsfile.NewField("n", tsfile.Int64))
		if err := w.Write(schema, tsfile.Device(name, "north"), []int64{1}, tsfile.Column{Type: tsfile.Int64, Ints: []int64{int64(i)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	const first, second = "time,site,n\n1,north,0\n", "time,site,n\n1,north,1\n"
	play(t, files{"a.tsfile": file.String()}, []scenario{
		{line: "rowmill convert -q a.tsfile -o b.csv", changes: files{"b.pumps.csv": first, "b..._valves.csv": second}},
		{line: "rowmill convert -q a.tsfile -o out/", changes: files{"out/a.pumps.csv": first, "out/a..._valves.csv": second}},
		{line: "cat a.tsfile | rowmill convert -q --from-table pumps", stdout: first},
		{line: "rowmill convert a.tsfile", status: exitUsage,
			stderr: "rowmill: the result is a file for each table, which standard output cannot take; name a folder or a file with -o, or choose a table with --from-table\n"},
	})
}

func TestInputsAreNeverOverwritten(t *testing.T) {
	refusal := func(line, written, victim string) scenario {
		return scenario{line: line, status: exitUsage, stderr: "rowmill: writing " + written + " would destroy the " + victim + "; write to another file\n"}
	}
	play(t, files{"a.csv": pumps, "a_2.csv": pumps, "link.csv": "-> a.csv", "m.json": `{"delimiter": ","}`}, []scenario{
		refusal("rowmill convert a.csv -o ./a.csv", "./a.csv", "input a.csv"),
		refusal("rowmill convert a.csv -o link.csv", "link.csv", "input a.csv"),
		refusal("ln a.csv hard; trap 'rm hard' EXIT; rowmill convert a.csv -o hard", "hard", "input a.csv"),
		refusal("rowmill convert -o a.csv < a.csv", "a.csv", "input stdin"),
		refusal("rowmill convert a.csv >> a.csv", "standard output", "input a.csv"),
		refusal("rowmill inspect a.csv >> a.csv", "standard output", "input a.csv"),
		refusal("rowmill convert a.csv -o .", "./a.csv", "input a.csv"),
		refusal("rowmill convert a.csv --rejects a.csv", "a.csv", "input a.csv"),
		refusal("rowmill convert a_2.csv --split-rows 1 -o a.csv", "a_2.csv", "input a_2.csv"),
		refusal("rowmill convert a.csv --config m.json -o m.json", "m.json", "configuration m.json"),
		refusal("rowmill convert a.csv --config m.json --report m.json", "m.json", "configuration m.json"),
	})
}

func TestRejectedRows(t *testing.T) {
	const hint = "To set bad rows aside and go on, add --rejects FILE.\n"
	play(t, files{"in/a.csv": damaged, "in/b.csv": damaged, "good.csv": pumps, "old": "old"}, []scenario{
		{name: "beside the output", line: "rowmill convert in/a.csv -o out.csv", status: exitRejected,
			stderr:  layoutNotes + "rejected: in/a.csv" + tooLong + "in/a.csv: 3 rows written to out.csv; 1 rejected to a.rejected.csv\n",
			changes: files{"out.csv": damagedGood, "a.rejected.csv": damagedRejects}},
		{name: "beside the input", line: "rowmill convert -q in/a.csv", status: exitRejected, stdout: damagedGood,
			stderr: "in/a.csv: 3 rows written to standard output; 1 rejected to in/a.rejected.csv\n", changes: files{"in/a.rejected.csv": damagedRejects}},
		{name: "here, if not beside the input", line: "mkdir in/a.rejected.csv; rowmill convert -q in/a.csv", status: exitRejected, stdout: damagedGood,
			stderr: "in/a.csv: 3 rows written to standard output; 1 rejected to a.rejected.csv\n", changes: files{"a.rejected.csv": damagedRejects, "in/a.rejected.csv/": ""}},
		{name: "in a named file", line: "cat in/a.csv | rowmill convert -q --rejects old", status: exitRejected, stdout: damagedGood,
			stderr: "stdin: 3 rows written to standard output; 1 rejected to old (replacing the earlier file)\n", changes: files{"old": damagedRejects}},
		{name: "on standard error", line: "rowmill convert -q in/a.csv --rejects /dev/stderr", status: exitRejected, stdout: damagedGood,
			stderr: damagedRejects + "in/a.csv: 3 rows written to standard output; 1 rejected to /dev/stderr\n"},
		{name: "a file for each merged input", line: "rowmill convert -q in/a.csv in/b.csv -o /dev/null --rejects bad.csv", status: exitRejected,
			stderr: "2 inputs: 6 rows written to /dev/null; 2 rejected to bad.a.csv, bad.b.csv\n", changes: files{"bad.a.csv": damagedRejects, "bad.b.csv": damagedRejects}},
		{name: "not over an input", given: files{"a.csv": damaged, "a.rejected.csv": pumps}, line: "rowmill convert -q a.csv a.rejected.csv -o /dev/null", status: exitRejected,
			stderr: "2 inputs: 5 rows written to /dev/null; 1 rejected to a-2.rejected.csv\n", changes: files{"a-2.rejected.csv": damagedRejects}},
		{name: "not over the output", line: "rowmill convert -q in/a.csv -o a.rejected.csv", status: exitRejected,
			stderr: "in/a.csv: 3 rows written to a.rejected.csv; 1 rejected to a-2.rejected.csv\n", changes: files{"a.rejected.csv": damagedGood, "a-2.rejected.csv": damagedRejects}},
		{name: "none", line: "rowmill convert good.csv --rejects old", stdout: pumps,
			stderr: layoutNotes + "note: The earlier old is not part of this result, and is now old.old.\ngood.csv: 2 rows written to standard output\n", changes: files{"old": "deleted", "old.old": "old"}},
		{name: "standard input stops", line: "cat in/a.csv | rowmill convert -o old", status: exitFailed, stderr: "rowmill: stdin" + tooLong + hint},
		{name: "told to stop", line: "rowmill convert in/a.csv --on-error stop -o new/folder/", status: exitFailed, stderr: "rowmill: in/a.csv" + tooLong},
	})
}

func TestSeveralInputs(t *testing.T) {
	play(t, files{
		"a.csv": pumps, "sub/a.csv": "flow,pump\n7,P3\n", "bad.pdf": "%PDF-1.7\n\x00\x01", "monad.json": `{"delimiter": ","}`,
		"x.json": `[{"b": 1}]`, "y.json": `[{"a": 2}]`,
		"whole.csv": "time,site,level\n1,north,1\n1,south,2\n", "part.csv": "time,site,level\n3,north,2.5\n",
	}, []scenario{
		{name: "merge", line: "rowmill convert -q a.csv - < sub/a.csv", stdout: pumps + "P3,7\n"},
		{name: "each its own", line: "rowmill convert -q a.csv sub/a.csv --to tsv -o out/", changes: files{"out/a.tsv": pumpsTSV, "out/a-2.tsv": "flow\tpump\n7\tP3\n"}},
		{name: "failures stop no other", line: "rowmill convert bad.pdf gone.csv a.csv -o out/", status: exitFailed, changes: files{"out/a.csv": pumps},
			stderr: "rowmill: bad.pdf: the file is a PDF document; export the table as CSV or JSON, and convert that\nrowmill: cannot read gone.csv: no such file or directory\n" + strings.ReplaceAll(layoutNotes, "note: ", "note: a.csv: ") +
				"a.csv: 2 rows written to out/a.csv\n1 of 3 files converted: 2 rows written, 0 rejected\n"},
		{name: "headers of their own", line: "rowmill convert -q x.json y.json -o .", changes: files{"x.csv": "b\n1\n", "y.csv": "a\n2\n"}},
		{name: "one header, with a pipe", line: "cat y.json | rowmill convert -q x.json - --one-header -o .", changes: files{"x.csv": "b,a\n1,\n", "stdin.csv": "b,a\n,2\n"}},
		{name: "Monad's automatic header", line: "rowmill convert -q x.json y.json --config monad.json -o .", changes: files{"x.csv": "a,b\n,1\n", "y.csv": "a,b\n2,\n"}},
		{name: "unless declined", line: "rowmill convert -q x.json y.json --config monad.json --one-header=false -o .", changes: files{"x.csv": "b\n1\n", "y.csv": "a\n2\n"}},
		{name: "one schema", line: "rowmill convert -q whole.csv part.csv --to tsfile -o .", changes: files{
			"whole.tsfile": "TsFile of time,site,level\n1,north,1.0\n1,south,2.0\n", "part.tsfile": "TsFile of time,site,level\n3,north,2.5\n"}},
	})
}

func TestMessages(t *testing.T) {
	play(t, files{"t.csv": "time,level\n2024-07-01 12:00:00,1\n"}, []scenario{
		{name: "a question", given: files{"a.csv": "time,level\n03/04/2026,1\n"}, line: "rowmill convert a.csv -o a.tsfile", status: exitFailed,
			stderr: `rowmill: a.csv:2: "03/04/2026" may have the day or the month first (column "time"); set --date-order to dmy or mdy
Add one of these:
  --date-order dmy  03/04/2026 is 3 April 2026
  --date-order mdy  03/04/2026 is 4 March 2026
`},
		{name: "an empty file", given: files{"a.csv": ""}, line: "rowmill convert a.csv", stderr: "note: The file has no rows.\na.csv: 0 rows written to standard output\n"},
		{name: "a faulty configuration is no wrong usage", given: files{"c.json": `{"delimiter": "ab"}`}, line: "rowmill convert --config c.json", status: exitFailed,
			stderr: `rowmill: c.json:1: delimiter: "ab" is not one character` + "\n"},
		{name: "control characters", given: files{"\x1b[2J\u009b\n.csv": pumps}, line: "rowmill convert *.csv", stdout: pumps,
			stderr: layoutNotes + "␛[2J\uFFFD␊.csv: 2 rows written to standard output\n"},
		{name: "skipped lines", given: files{"a.csv": "Title\n" + pumps + "\n#a\n#b\n"}, stdout: "pump,flow\nP1,4\n",
			line:   `rowmill convert a.csv --skip-lines 1 --header --delimiter , --comment '#' --filter "strEq(\$pump, 'P1')"`,
			stderr: "a.csv: 1 row written to standard output; skipped 1 title line, 2 comments, 1 blank line, 1 filtered row\n"},
		{name: "the device's zone", line: `for TZ in :Asia/Tokyo /usr/share/zoneinfo/Europe/Oslo "" EST; do rowmill inspect -q t.csv --to tsfile | grep zone | tr -d ,; done`,
			stdout: "    \"zone\": \"Asia/Tokyo\"\n    \"zone\": \"Europe/Oslo\"\n    \"zone\": \"UTC\"\n    \"zone\": \"Local\"\n"},
		{name: "a zone without a name", line: "TZ=EST rowmill convert -q t.csv -o t.tsfile", changes: files{"t.tsfile": "TsFile of time,level\n1719853200000,1\n"}},
		{name: "a zone that is not understood", line: "TZ=JST-9 rowmill convert t.csv -o t.tsfile", status: exitFailed,
			stderr: `rowmill: t.csv: the times name no zone (column "time"); set --zone to UTC, a name such as Europe/Berlin or an offset such as +08:00
Add one of these:
  --zone UTC  the times are in UTC
`},
		{name: "times are in it", line: "TZ=Asia/Tokyo rowmill convert -q t.csv -o t.tsfile", changes: files{"t.tsfile": "TsFile of time,level\n1719802800000,1\n"}},
	})
}

func TestReport(t *testing.T) {
	s := newSandbox(t, files{"a.csv": damaged})
	var one outcome
	s.must(json.Unmarshal([]byte(s.rowmill("convert", "a.csv", "-o", "b.csv", "--report", "-").stdout), &one))
	if resolved := one.Files[1].Resolved; resolved == nil || *resolved.Input.Delimiter != "," {
		t.Errorf("the rejected rows are read by %+v", resolved)
	}
	one.Files[1].Resolved = nil
	want := []core.File{
		{Name: "b.csv", Path: "b.csv", Rows: 3, Bytes: int64(len(damagedGood))},
		{Name: "a.rejected.csv", Path: "a.rejected.csv", Rejects: true, Rows: 1, Bytes: int64(len(damagedRejects))},
	}
	if one.RowsRead != 4 || !reflect.DeepEqual(one.Files, want) || len(one.Problems) != 1 || "a.csv"+tooLong != explain(one.Problems[0])+"\n" {
		t.Errorf("got %+v", one.Report)
	}
	var batch []struct {
		Inputs      []string     `json:"inputs"`
		RowsWritten int          `json:"rowsWritten"`
		Error       core.Problem `json:"error"`
	}
	s.rowmill("convert", "gone.csv", "a.csv", "-o", "out/", "--report", "report.json")
	s.must(json.Unmarshal([]byte(s.read("report.json")), &batch))
	if len(batch) != 2 || batch[0].Error.Message != "cannot read gone.csv: no such file or directory" || batch[1].Inputs[0] != "a.csv" || batch[1].RowsWritten != 3 {
		t.Errorf("got %s", s.read("report.json"))
	}
}
