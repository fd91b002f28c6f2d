//go:build unix

package main

import "testing"

// inScratch runs commands, which stop at a failure, in a folder that is then removed.
func inScratch(lines string) string {
	return `set -e; trap 'cd ..; rm -r scratch' EXIT; mkdir scratch; cd scratch; c() { rowmill convert -q "$@"; }; ` + lines
}

func TestReleasedTsFilesStillRead(t *testing.T) {
	play(t, files{}, []scenario{
		{name: "files", stdout: "3\n", line: inScratch(`set -- "$ROOT"/testdata/released/*.tsfile; echo $#; for f; do c "$f" --to jsonl | cmp - "${f%.tsfile}.jsonl"; done`)},
		{name: "a recipe", line: inScratch(`r=$ROOT/testdata/released; c "$r/pumps.csv" --config "$r/pumps.recipe.json" --zone UTC -o p.tsfile; c p.tsfile --to jsonl | cmp - "$r/pumps-table.jsonl"`)},
	})
}

func TestLaterDaysAreLikeTheFirst(t *testing.T) {
	const (
		asTable  = `{"time":1772409600000,"site":"north","pump":"p1","starts":4,"flow":2.0}` + "\n"
		rejected = "Time,Starts,Flow,Pump,Site\n2026-03-03T00:00:00Z,12.75,2,p1,north\n"
	)
	second := func(flags string) string {
		return `c ../two.csv -o two.tsfile --rejects bad.csv ` + flags + ` 2>/dev/null || cat bad.csv; `
	}
	play(t, files{
		"one.csv": "Time,Site,Pump,Flow,Starts\n2026-03-01T00:00:00Z,north,p1,1.5,0\n2026-03-01T00:00:00Z,north,p2,1.5,3\n2026-03-01T00:00:00Z,south,p1,1.5,3\n",
		"two.csv": "Time,Starts,Flow,Pump,Site\n2026-03-02T00:00:00Z,4,2,p1,north\n2026-03-03T00:00:00Z,12.75,2,p1,north\n",
	}, []scenario{
		{name: "a table", stdout: rejected + asTable,
			line: inScratch(`c ../one.csv -o one.tsfile; ` + second("--like one.tsfile") + `c two.tsfile --from-table one --to jsonl`)},
		{name: "a saved recipe", stdout: rejected + asTable,
			line: inScratch(`c ../one.csv -o one.tsfile --save-recipe r.json; ` + second("--config r.json") + `c two.tsfile --from-table one --to jsonl`)},
		{name: "a tree", stdout: rejected + `{"time":1772409600000,"device":"root.one.north.p1","Flow":2.0,"Starts":4}` + "\n",
			line: inScratch(`c ../one.csv -o one.tsfile --model tree; ` + second("--like one.tsfile") + `c two.tsfile --to jsonl`)},
	})
}

func TestStatementAndPrecision(t *testing.T) {
	const notes = ` -o a.tsfile 2>&1 | grep -o -e 'WITH.*' -e 'The times are in [us].*\.'`
	play(t, files{"a-b.csv": "time,v\n1772409600000001,1\n"}, []scenario{
		{name: "a table in microseconds", line: inScratch(`rowmill convert ../a-b.csv --epoch raw` + notes),
			stdout: "The times are in us, so LOAD needs a server with timestamp_precision=us; its default is ms.\n" +
				"WITH ('database-name'='a_b', 'on-success'='none', 'convert-on-type-mismatch'='false')\n"},
		{name: "a tree", line: inScratch(`printf 'time,v\n1,1\n' | rowmill convert - --epoch raw --model tree` + notes),
			stdout: "WITH ('on-success'='none', 'convert-on-type-mismatch'='false')\n"},
		{name: "a name that is no database's", line: inScratch(`c ../a-b.csv -o a.tsfile --epoch raw --database "a'b"`), status: exitUsage,
			stderr: `rowmill: IoTDB does not take "a'b" as a database's name; use up to 64 letters, digits and underscores` + "\n"},
		{name: "no field", line: inScratch(`c ../a-b.csv -o a.tsfile --epoch raw --tags v`), status: exitUsage,
			stderr: "rowmill: IoTDB loads no table unless it has a column that is neither the time nor a tag; use fewer tags, or add a column, as with --compute seen=true\n"},
	})
}

func TestSelectionsAndUnits(t *testing.T) {
	from := func(times, line string) string {
		return inScratch(`printf 'time,site,unit,v\n%s,north,,1\n%s,north,a,2\n' ` + times + ` | c - -o a.tsfile --tags site,unit --epoch raw; ` + line)
	}
	const millis, micros = "1767311999999 1767312000000", "1767311999999999 1767312000000000"
	play(t, files{}, []scenario{
		{name: "until a day", line: from(millis, "c a.tsfile --until 2026-01-01 --zone UTC --select v"), stdout: "v\n1\n"},
		{name: "until a day, in microseconds", line: from(micros, "c a.tsfile --until 2026-01-01 --zone UTC --select v"), stdout: "v\n1\n"},
		{name: "a null tag", line: from(millis, `c a.tsfile --where site=north --where 'unit=\N' --select v; c a.tsfile --where 'unit=""' --select v`), stdout: "v\n1\nv\n"},
		{name: "no such device", line: from(millis, "rowmill convert a.tsfile --where site=North 2>&1 | grep -o 'No device.*\\.'"),
			stdout: `No device has site="North". The first has site="north" and unit="".` + "\n"},
		{name: "no such time", line: from(millis, "rowmill convert a.tsfile --until 5 2>&1 | grep -o 'No row.*\\.'"),
			stdout: "No row is in the selected range of times. The rows run from 2026-01-01T23:59:59.999Z to 2026-01-02T00:00:00.000Z.\n"},
		{name: "a plausible unit", line: from(micros, "c a.tsfile -o a.parquet; c a.parquet --select time"),
			stdout: "time\n2026-01-01T23:59:59.999999Z\n2026-01-02T00:00:00.000000Z\n"},
		{name: "no plausible unit", line: from("1 2", "c a.tsfile -o a.arrow 2>&1 | grep -o 'none gives.*2;'; c a.tsfile -o a.arrow --time-unit raw; c a.arrow --select time"),
			stdout: "none gives plausible dates for the times 1 to 2;\ntime\n1\n2\n"},
	})
}

func TestServersFiles(t *testing.T) {
	const (
		old, late = "data/datanode/data/sequence/db/1/0/10-2-0-0.tsfile", "data/datanode/data/unsequence/db/1/0/9-1-0-0.tsfile"
		// Time 1 is deleted from the table t.
		mods  = `printf '\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\1\2t\0\0'`
		setUp = `put() { mkdir -p "${2%/*}"; printf "$1" | c - -o "$2" --table t --tags '' --epoch raw; }; ` +
			`put 'time,a,b\n1,1,1\n2,2,2\n3,3,3\n' ` + old + `; put 'time,a,b\n2,,20\n4,40,40\n' ` + late + `; ` + mods + ` >` + old + `.mods2; `
		merged = "time,a,b\n2,2,20\n3,3,3\n4,40,40\n"
	)
	play(t, files{}, []scenario{
		{name: "a folder", stdout: merged + merged, line: inScratch(setUp + `mkdir data/datanode/wal; echo a,b >data/datanode/wal/_0.wal; ` +
			`put 'time,a\n5,5\n' data/datanode/data/snapshot/s/sequence/db/1/0/8-1-0-0.tsfile; : >data/datanode/data/sequence/db/1/0/11-3-0-0.tsfile; c data; (cd data/datanode/data; c .)`)},
		{name: "a file with its deletions", stdout: "time,a,b\n2,2,2\n3,3,3\n", line: inScratch(setUp + `cp ` + old + ` a.tsfile; ` + mods + ` >a.tsfile.mods2; c a.tsfile`)},
		{name: "damaged deletions", status: exitFailed, line: inScratch(setUp + `printf '\7' >>` + old + `.mods2; c data`),
			stderr: "rowmill: " + old + ".mods2: the deletions are damaged, or of a kind that is not known: entry 2 is malformed; copy or export it again\n"},
		{name: "a file that is not flushed", status: exitFailed, line: inScratch(`: >a.tsfile; c a.tsfile`),
			stderr: "rowmill: a.tsfile: the TsFile is empty or unfinished, as it is until IoTDB flushes its rows; run FLUSH on the server, and copy it again\n"},
	})
}
