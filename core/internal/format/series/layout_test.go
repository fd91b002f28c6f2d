package series

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// namedSource has a time column first, text tags and then fields of doubles.
func namedSource(file, header string, tags ...int) Source {
	src := Source{Schema: table.TextSchema(strings.Split(header, ",")), Tags: tags, Name: file}
	for i := range src.Schema {
		if !slices.Contains(tags, i) {
			src.Schema[i].Type = table.Float64
		}
	}
	src.Schema[0].Type = table.Int64
	return src
}

func TestLayout(t *testing.T) {
	type settings = recipe.TsFile
	type choices = map[string]string
	for _, tc := range []struct {
		name     string
		src      Source
		settings settings
		want     string
	}{
		{"names made unique", namedSource("in/2026 Plant (b).csv.gz", "When,Site,time,site,, x", 1), settings{},
			`t_2026_plant_b [site] time_2 site_2 column_5 x; the table is named "t_2026_plant_b"; the column "time" is stored as "time_2"; ` +
				`the column "site" is stored as "site_2"; the column "" is stored as "column_5"; the column " x" is stored as "x"; ` +
				`column names are stored in lower case, as a TsFile table needs`},
		{"a name with no ASCII", namedSource("温度.csv", "t,a"), settings{}, `csv_data [] a; the table is named "csv_data"`},
		{"a table named like a path", namedSource("", "t,a"), settings{Table: "root.db1"},
			`root.db1 [] a; the table's name "root.db1" starts with "root.", so Apache's Java library may take its devices for tree paths`},
		{"a tree", namedSource("a.csv", "t,k,Flow rate,12,`a.b`,time", 1), settings{Model: "tree", Table: "my-plant"},
			" [] `Flow rate` `12` `a.b` time_; the devices' paths start with root.`my-plant`; the column \"time\" is stored as \"time_\""},
		{"levels that only look like numbers", namedSource("", "t,0f,1f,1e5,1e5L,Root"), settings{Model: "tree", Table: "root.a.time"},
			" [] 0f `1f` `1e5` 1e5L Root_; the devices' paths start with root.a.time_; the column \"Root\" is stored as \"Root_\""},
		{"a database that IoTDB refuses", namedSource("", "t,a"), settings{Model: "tree", Table: "my plant"},
			`"my plant" would be the database, and IoTDB takes no such name; use up to 57 letters, digits, hyphens and underscores there`},
		{"an export by path", namedSource("a.csv", "Time,root.a.b.s1(DOUBLE),root.a.c.s1,root.a.b.`s.2`"), settings{},
			"root.a.b [] s1 `s.2`; root.a.c [] s1; the header is that of an IoTDB export, so the file uses the tree model"},
		{"an export as a table", namedSource("", "Time,Device,s1", 1), settings{Table: "t"},
			"t [device] s1; column names are stored in lower case, as a TsFile table needs"},
		{"choices by column", namedSource("", "t,a,b_c"), settings{Table: "t", Encodings: choices{"*": "chimp", "B C": "ts_2diff"}, Compressions: choices{"a": "zstd"}},
			`t [] a:CHIMP:ZSTD b_c:PLAIN:LZ4; the DOUBLE field "b_c" is PLAIN, not TS_2DIFF, in which IoTDB rounds floats to two decimals`},
		{"an unknown model", namedSource("", "t,a"), settings{Model: "flat"}, `"flat" is not a TsFile model; use table, tree or tree-unaligned`},
		{"the time as a tag", namedSource("", "t,a", 0), settings{}, `the column "t" is already the time or a tag; take it out of the tags`},
		{"a tree with no field", namedSource("", "t,a", 1), settings{Model: "tree"},
			"the tree model needs a column that is neither the time nor a tag; use fewer tags, or add a column, as with --compute seen=true"},
		{"a misspelt field", namedSource("", "t,speed"), settings{Encodings: choices{"sped": "plain"}}, `there is no field "sped"; did you mean "speed"?`},
		{"an encoding for another type", namedSource("", "t,a"), settings{Encodings: choices{"a": "dictionary"}},
			`the DOUBLE field "a" cannot be encoded as DICTIONARY; use PLAIN, GORILLA or CHIMP`},
		{"an unknown compression", namedSource("", "t,a"), settings{Compressions: choices{"*": "zip"}},
			`Rowmill does not write "zip" as a TsFile compression; use UNCOMPRESSED, SNAPPY, GZIP, LZ4, ZSTD or LZMA2`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			layout, guesses, err := NewLayout(tc.src, tc.settings)
			got := []string{fmt.Sprint(err)}
			if err == nil {
				got = nil
				for _, form := range layout.forms {
					text := fmt.Sprint(form.schema.Table+form.path, " ", form.schema.Tags)
					for _, field := range form.schema.Fields {
						text += " " + field.Name
						if tc.settings.Encodings != nil {
							text += fmt.Sprintf(":%v:%v", field.Encoding, field.Compression)
						}
					}
					got = append(got, text)
				}
			}
			for _, guess := range guesses {
				got = append(got, guess.Text)
			}
			if text := strings.Join(got, "; "); text != tc.want {
				t.Errorf("\n got %s\nwant %s", text, tc.want)
			}
		})
	}
}

func TestIoTDBExport(t *testing.T) {
	for header, want := range map[string]string{
		"Time,root.a.b(INT32),root.a.c": "{0 -1 [ INT32 ]} true",
		"Time,Device,s1(TEXT),s(m/s)":   "{0 1 [  TEXT ]} true",
		"Time,root.a.b,note":            "{0 0 []} false",
		"time,device,s1":                "{0 0 []} false",
	} {
		if got := fmt.Sprint(roles.IoTDBExport(strings.Split(header, ","))); got != want {
			t.Errorf("%s: got %s, want %s", header, got, want)
		}
	}
}

func TestRowsBecomeSeries(t *testing.T) {
	typed := func(fields ...table.Field) Source {
		return Source{Schema: append(table.Schema{{Name: "t", Type: table.Int64}}, fields...), Name: "plant"}
	}
	numberTag := typed(table.Field{Name: "n", Type: table.Int64}, table.Field{Name: "v", Type: table.Int64})
	numberTag.Tags = []int{-1, 1}
	for _, tc := range []struct {
		name     string
		sheet    sheet
		settings recipe.TsFile
		want     string
	}{
		{"a row feeds the devices for which it has values",
			sheet{namedSource("", "Time,root.a.x.s,root.a.y.s"), [][]any{{int64(2), 1.5, 2.5}, {int64(1), nil, 3.5}, {int64(3), nil, nil}, {int64(2), 7.0, 7.0}}}, recipe.TsFile{},
			"2 root.a.x 1.5|1 root.a.y 3.5|2 root.a.y 2.5|2: the row has no value, so no series would hold it; remove the row, or use the table model|[[3 0 2]]"},
		{"spellings of one path are one device",
			sheet{namedSource("plant", "Time,Device,s", 1), [][]any{{int64(2), "root.a.p-1", 1.0}, {int64(1), "root.`a`.`p-1`", 2.0}, {int64(1), "pump", 3.0}, {int64(1), nil, 4.0}}}, recipe.TsFile{},
			"1 root.a.`p-1` 2.0|2 root.a.`p-1` 1.0|1 root.plant.pump 3.0|" + `3: an empty tag cannot be a level of a path (column "Device"); fill it in, or use the table model|[]`},
		{"constant and printed tags",
			sheet{numberTag, [][]any{{int64(1), int64(7), int64(8)}}}, recipe.TsFile{Tags: []string{"line", "n"}, ConstantTags: map[string]string{"line": "A"}}, "1 A 7 8|[]"},
		{"timestamps keep every digit",
			sheet{typed(table.Field{Name: "a", Type: table.Instant, Unit: table.Micros}, table.Field{Name: "b", Type: table.Instant, Unit: table.Seconds}),
				[][]any{{int64(1), int64(-2000), int64(3)}, {int64(2), int64(2001), nil}, {int64(3), nil, int64(math.MaxInt64 / 999)}}}, recipe.TsFile{},
			`1 -2 3000|1: "1970-01-01T00:00:00.002001Z" has digits finer than the precision ms (column "a"); set a finer precision, or read the column as text|` +
				`2: "+292571564-03-22T07:37:52.000Z" is too far from 1970 for the precision ms (column "b"); set a coarser precision, or read the column as text|[]`},
		{"dates and times of day",
			sheet{typed(table.Field{Name: "d", Type: table.Date}, table.Field{Name: "c", Type: table.LocalTime}), [][]any{{int64(1), int64(0), int64(1500)}, {int64(2), int64(-354286), nil}}}, recipe.TsFile{},
			`1 1970-01-01 00:00:01.500|1: "0999-12-31" is outside the years 1000 to 9999 of a TsFile DATE (column "d"); read the column as text|[]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			built := tc.sheet.mustBuild(t, buildJob{settings: tc.settings})
			var got []string
			eachBuiltBatch(t, built.data, func(b *table.Batch) {
				for row := range b.Rows {
					var cells []string
					for i := range b.Columns {
						cells = append(cells, string(b.Columns[i].AppendCell(nil, row)))
					}
					got = append(got, strings.Join(cells, " "))
				}
			})
			if text := strings.Join(append(append(got, built.rejected...), fmt.Sprint(built.duplicates)), "|"); text != tc.want {
				t.Errorf("\n got %s\nwant %s", text, tc.want)
			}
		})
	}
}
