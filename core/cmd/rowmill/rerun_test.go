//go:build unix

package main

import "testing"

func TestEarlierResultsDoNotLookCurrent(t *testing.T) {
	const run = "rowmill convert -q in.csv -o out.csv"
	play(t, files{"in.csv": pumps}, []scenario{
		{
			name: "fewer parts", given: files{"in.csv": pumps, "out_1.csv": "1", "out_2.csv": "2", "out_3.csv": "3", "out_4.csv": "4", "out_2024.csv": "mine"},
			line:    run + " --split-rows 1",
			changes: files{"out_1.csv": "pump,flow\nP1,4\n", "out_2.csv": "pump,flow\nP2,5.5\n", "out_3.csv": "deleted", "out_3.csv.old": "3", "out_4.csv": "deleted", "out_4.csv.old": "4"},
		},
		{
			name: "one part", given: files{"in.csv": pumps, "out_1.csv": "1", "out_2.csv": "2"}, line: run + " --split-rows 5",
			changes: files{"out.csv": pumps, "out_1.csv": "deleted", "out_1.csv.old": "1", "out_2.csv": "deleted", "out_2.csv.old": "2"},
		},
		{
			name: "numbered files beside a result that is not split", given: files{"in.csv": pumps, "out_1.csv": "1", "out_2.csv": "2"},
			line: run, changes: files{"out.csv": pumps},
		},
		{
			name: "no rejected rows", given: files{"in.csv": pumps, "in.rejected.csv": damagedRejects}, line: run,
			changes: files{"out.csv": pumps, "in.rejected.csv": "deleted", "in.rejected.csv.old": damagedRejects},
		},
		{
			name: "rejected rows that are an input", given: files{"in.csv": pumps, "in.rejected.csv": "pump,flow\nP3,6\n"}, line: run + " in.rejected.csv",
			changes: files{"out.csv": pumps + "P3,6\n"},
		},
	})
}

func TestMendedRowsAreReadAsTheirJobRead(t *testing.T) {
	const mend = "rowmill convert -q in.csv -o /dev/null --to jsonl $flags 2>/dev/null; sed -i $fix in.rejected.csv; rowmill convert -q in.rejected.csv --to jsonl; rm in.rejected.csv .in.rejected.csv.recipe.json"
	play(t, nil, []scenario{
		{name: "no header", given: files{"in.csv": "a,1\nb,2\nc,d,x\ne,4\nf,5\n"}, line: "fix=s/,x//; " + mend, stdout: `{"column_1":"c","column_2":"d"}` + "\n"},
		{name: "thousands", given: files{"in.csv": "id;v\n1;2,5\n2;1.200;x\n3;1.300,75\n4;7,25\n"}, line: "fix='s/;x//'; " + mend, stdout: `{"id":2,"v":1200}` + "\n"},
		{name: "below a title", given: files{"in.csv": "Pumps\n\n" + damaged}, line: "fix=s/,x//; " + mend, stdout: `{"pump":"P2","flow":5}` + "\n"},
		{name: "renamed", given: files{"in.csv": damaged}, line: "fix=s/,x// flags=--rename=flow=f; " + mend, stdout: `{"pump":"P2","f":5}` + "\n"},
		{
			name: "still too long", given: files{"in.csv": damaged}, stdout: "pump,flow\n3\n",
			line: "exec 2>/dev/null; rowmill convert in.csv -o /dev/null; rowmill convert in.rejected.csv; echo $?; rm *.rejected.csv .*.json",
		},
		{
			name: "permissions", given: files{"in.csv": damaged}, stdout: "600\n600\n",
			line: "chmod 600 in.csv; rowmill convert in.csv -o /dev/null 2>/dev/null; stat -c %a in.rejected.csv .*.json; rm in.rejected.csv .*.json",
		},
	})
}

func TestMoreInputsThanOpenFiles(t *testing.T) {
	play(t, nil, []scenario{{
		line: `mkdir d; for i in $(seq 300); do printf 'a,b\n1,2\n3,4,5\n6,7\n8,9\n' > d/$i.csv; done; ulimit -n 128
			rowmill convert -q d/*.csv -o d/all.tsv 2>/dev/null; wc -l < d/all.tsv; ls d/*.rejected.csv | wc -l; rm -r d`,
		stdout: "901\n300\n",
	}})
}

func TestAnAnswerLeavesTheOtherFilesOfABatchAlone(t *testing.T) {
	const row = `{"n":1,"v":1.250}` + "\n"
	play(t, files{"us.csv": "n,v\n1,1.250\n", "de.csv": "n;v\n1;1,250\n"}, []scenario{
		{line: "rowmill convert -q us.csv de.csv --to jsonl -o out/ --decimal comma", changes: files{"out/us.jsonl": row, "out/de.jsonl": row}},
	})
}
