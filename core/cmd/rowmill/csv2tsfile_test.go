//go:build unix

package main

import "testing"

func TestCsv2tsfile(t *testing.T) {
	const (
		schema = "table_name=levels\nseparator=,\ntime_column=time\ntag_columns\nsite\nsource_columns\ntime INT64\nsite STRING\nlevel DOUBLE\n"
		quiet  = " 2>/dev/null"
		wrong  = "3,north,high\n"
	)
	failure := func(line string, status int, message string) scenario {
		return scenario{line: "rowmill csv2tsfile " + line, status: status, stderr: "rowmill: " + message + "\n"}
	}
	load := func(name string) string {
		return "load it with: LOAD '$PWD/" + name + ".tsfile' WITH ('database-name'='levels', 'on-success'='none', 'convert-on-type-mismatch'='false')\n"
	}
	play(t, files{"in/a.csv": readings, "in/sub/b.CSV": readings + wrong, "in/c.tsv": "passed over", "s": schema, "empty/": ""}, []scenario{
		{name: "short flags", line: "rowmill csv2tsfile -s in -t out -schema s -fd bad -b 1M -tn 2", status: exitRejected,
			stderr: "note: --block_size has no effect: each input gives one file, in bounded memory.\n" +
				"in/a.csv: 3 rows written to out/a.tsfile\n" + load("out/a") +
				`rejected: in/sub/b.CSV:5:3: "high" is not a double (column "level"); correct it, or declare another type` + "\n" +
				"in/sub/b.CSV: 3 rows written to out/sub/b.tsfile; 1 rejected to bad/sub/b.CSV\n" + load("out/sub/b") +
				"2 of 2 files converted: 6 rows written, 1 rejected\n",
			changes: files{"out/a.tsfile": stored, "out/sub/b.tsfile": stored, "bad/sub/b.CSV": "time,site,level\n" + wrong}},
		{name: "long flags", line: "rowmill csv2tsfile --source=in/a.csv --target out --schema=s --fail_dir bad --thread_num 1 --format csv --table_name x",
			stderr: "note: --table_name has no effect beside a schema.\nin/a.csv: 3 rows written to out/a.tsfile\n" + load("out/a"), changes: files{"out/a.tsfile": stored}},
		{name: "a second run", line: "cd in; for run in 1 2; do rowmill csv2tsfile -s . -t . -schema ../s; done" + quiet, status: exitRejected, changes: files{
			"in/a.tsfile": stored, "in/a_1.tsfile": stored, "in/sub/b.tsfile": stored, "in/sub/b_1.tsfile": stored, "in/failed/sub/b.CSV": "time,site,level\n" + wrong}},
		{name: "failed rows fed again", given: files{"failed/b.csv": readings + wrong, "s": schema}, line: "rowmill csv2tsfile -s failed -t . -schema s" + quiet,
			status: exitRejected, changes: files{"b.tsfile": stored, "failed/b-2.csv": "time,site,level\n" + wrong}},
		{name: "auto mode", given: files{"a.csv": "TIME;level\n1700000000;\\N\n1700000001;2\n"},
			line:    "rowmill csv2tsfile -s a.csv -t . --table_name t --time_precision us --separator ';'" + quiet + " && rowmill convert -q a.tsfile --from-table t --to jsonl",
			stdout:  `{"time":1700000000,"level":null}` + "\n" + `{"time":1700000001,"level":2}` + "\n",
			changes: files{"a.tsfile": "TsFile of time,level\n1700000000,\n1700000001,2\n"}},
		{name: "a path joined to its flag", line: "rowmill csv2tsfile -sourcein/a.csv -tout -schemas" + quiet, changes: files{"out/a.tsfile": stored}},
		{name: "auto mode never asks", given: files{"a.csv": "date,time,level,day,count\n2024-01-05,1000,1.5,01/02/2024,\"1,234\"\n2024-01-06,2000,NA,03/04/2024,\"2,345\"\n"},
			line: "rowmill csv2tsfile -s a.csv -t ." + quiet, changes: files{
				"a.tsfile": "TsFile of time,date,level,day,count\n1000,2024-01-05,1.5,01/02/2024,\"1,234\"\n2000,2024-01-06,NA,03/04/2024,\"2,345\"\n"}},
		{name: "finer digits are kept, or cut to a stated precision", given: files{"a.csv": "time,v\n1970-01-01T00:00:01.000002Z,1\n"},
			line:    "rowmill csv2tsfile -s a.csv -t kept" + quiet + " && rowmill csv2tsfile -s a.csv -t cut --time_precision ms" + quiet,
			changes: files{"kept/a.tsfile": "TsFile of time,v\n1000002,1\n", "cut/a.tsfile": "TsFile of time,v\n1000,1\n"}},
		{name: "Parquet and Arrow match a schema by name",
			given: files{"a.csv": "extra,level,time,site\nx,1.5,1,north\n", "s": schema + "extra SKIP\n"},
			line: "mkdir in; trap 'rm -r in' EXIT; for name in p.parquet f.feather; do rowmill convert -q a.csv -o in/$name; done; cp a.csv in; " +
				"rowmill csv2tsfile -s in -t out -schema s --format parquet" + quiet + " && rm in/a.csv in/p.parquet && rowmill csv2tsfile -s in -t out -schema s" + quiet,
			changes: files{"out/p.tsfile": "TsFile of time,site,level\n1,north,1.5\n", "out/f.tsfile": "TsFile of time,site,level\n1,north,1.5\n"}},
		failure("-s in -t out --format arrow", exitFailed, "there is no .arrow file under in"),
		failure("-s in -t out --format orc", exitUsage, `unknown format "orc"; use one of arrow, csv, parquet`),
		failure("-s empty -t out", exitFailed, "there is no .csv file under empty"),
		failure("-s gone -t out", exitFailed, "cannot read gone: no such file or directory"),
		failure("-s in -t out -schema gone", exitFailed, "cannot read gone: no such file or directory"),
		failure("-s in", exitUsage, "--source and --target are both needed; see rowmill csv2tsfile --help"),
		failure("in", exitUsage, `unexpected argument "in"; name the input with --source`),
		failure("-s in -t out --faildir x", exitUsage, `unknown flag "--faildir"; did you mean "--fail_dir"?`),
		failure("-s in -t out --time_precision h", exitUsage, `--time_precision: unknown value "h"; use one of ms, us, ns, s`),
	})
}

// TestCsv2tsfileScript runs a schema and a command line in the shape of the
// manual's, which lack a space and a schema respectively.
func TestCsv2tsfileScript(t *testing.T) {
	const (
		setUp = `mkdir -p my\ tools/scripts; cp "$ROOT/scripts/csv2tsfile.sh" my\ tools/scripts; trap 'rm -r my\ tools' EXIT; `
		run   = `my\ tools/scripts/csv2tsfile.sh --source "$ROOT/testdata/configs/pumps.csv" --target 'o ut' --fail_dir bad 2>/dev/null`
	)
	play(t, files{}, []scenario{
		{name: "from PATH, without a schema", line: setUp + run, changes: files{
			"o ut/pumps.tsfile": "TsFile of time,site,pumpnumber,model,cycle,pressure,flow\n1,north,11,a,1,2.5,140.0\n4,north,11,a,1,,141.5\n1,south,12,b,2,3.0,90.0\n"}},
		{name: "the scripts for Parquet and Arrow",
			line: `trap 'rm -r bin a.data' EXIT; mkdir bin; cp "$ROOT"/scripts/*2tsfile.sh bin; for format in parquet arrow; do ` +
				`printf 'time,v\n1,2\n' | rowmill convert -q - --to $format -o a.data && bin/${format}2tsfile.sh -s a.data -t $format 2>/dev/null; done`,
			changes: files{"parquet/a.tsfile": "TsFile of time,v\n1,2\n", "arrow/a.tsfile": "TsFile of time,v\n1,2\n"}},
		{name: "from the checkout, with a schema",
			line:    setUp + `mkdir -p my\ tools/dist/bin; ln -s "$(command -v rowmill)" my\ tools/dist/bin; PATH=${PATH#*:} ` + run + ` -schema "$ROOT/testdata/configs/pumps.schema"`,
			changes: files{"o ut/pumps.tsfile": "TsFile of " + pumpsBySchema}},
	})
}
