package delimited_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"rowmill/core/internal/format/delimited"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sniffedTable is a text as the reader would give it under Sniff's settings.
type sniffedTable struct {
	settings recipe.Input
	guesses  []table.Guess
	rows     [][]string // header first; nil for a rejected row
}

func readSniffed(t testing.TB, text []byte, stated recipe.Input) sniffedTable {
	t.Helper()
	const head = 256 << 10
	in, guesses, err := delimited.Sniff(text[:min(len(text), head)], len(text) <= head, stated)
	if err != nil {
		t.Fatal(err)
	}
	d, err := delimited.NewDialect(in)
	if err != nil {
		t.Fatal(err)
	}
	lines, _ := delimited.NewDialect(recipe.Input{Format: "lines"})
	start, left := 0, *in.SkipLines
	for line := range delimited.Records(lines, text, true) {
		left--
		if left < 0 {
			break
		}
		start = line.End
	}
	out := sniffedTable{settings: in, guesses: guesses}
	for record := range delimited.Records(d, text[start:], true) {
		if record.Kind != delimited.Blank && record.Kind != delimited.Comment {
			out.rows = append(out.rows, paddedOrNil(&record, in.Width))
		}
	}
	return out
}

func paddedOrNil(record *delimited.Record, width int) []string {
	if record.Kind != delimited.Row {
		return nil
	}
	row := make([]string, width)
	for i := range record.Fields {
		if i < width {
			row[i] = string(record.Field(i))
		} else if len(record.Field(i)) > 0 {
			return nil
		}
	}
	return row
}

// String gives "[a¦b] 1¦2 / 3¦4", with the header in brackets and ! for a reject.
func (s sniffedTable) String() string {
	var header string
	var rows []string
	for i, row := range s.rows {
		switch text := strings.Join(row, "¦"); {
		case row == nil:
			rows = append(rows, "!")
		case i == 0 && *s.settings.Header:
			header = "[" + text + "] "
		default:
			rows = append(rows, text)
		}
	}
	return strings.TrimSuffix(header+strings.Join(rows, " / "), " ")
}

var sniffCases = []struct{ name, in, want string }{
	{"nothing", "", ""},
	{"blank lines only", "\n\r\n", ""},
	{"header only", "a;b;c\n", "[a¦b¦c]"},
	{"one row of numbers", "1,2,3", "1¦2¦3"},
	{"tabs beside commas", "name, full\tage\nDoe, Jo\t3\nRoe, Al\t4\n", "[name, full¦age] Doe, Jo¦3 / Roe, Al¦4"},
	{"decimal commas without a header", "1,5;2,5\n3,5;4,25\n", "1,5¦2,5 / 3,5¦4,25"},
	{"decimal commas and commas in labels", "Mass, kg;Size, m\n1,5;2,5\n3,5;4,2\n", "[Mass, kg¦Size, m] 1,5¦2,5 / 3,5¦4,2"},
	{"decimal commas under a title with a comma", "Report, May\nid;v\nx;1,5\ny;2,5\nz;3,5\n", "[id¦v] x¦1,5 / y¦2,5 / z¦3,5"},
	{"lists in cells", "id,tags\n1,a|b|c\n2,d|e|f\n3,g|h|i\n", "[id¦tags] 1¦a|b|c / 2¦d|e|f / 3¦g|h|i"},
	{"semicolons in cells", "id,tags\n1,a;b;c\n2,d;e;f\n3,g;h;i\n", "[id¦tags] 1¦a;b;c / 2¦d;e;f / 3¦g;h;i"},
	{"JSON in cells", "1\t{\"a\":1,\"b\":2}\n2\t{\"a\":3,\"b\":4}\n", `1¦{"a":1,"b":2} / 2¦{"a":3,"b":4}`},
	{"clock times", "10:00:00,1\n10:00:01,2\n", "10:00:00¦1 / 10:00:01¦2"},
	{"pipes", "a|b\n1|x, y\n", "[a¦b] 1¦x, y"},
	{"padded pipes", "a  | b\n10 | x\n2  | y\n", "[a¦b] 10¦x / 2¦y"},
	{"colons", "user:uid:home\nann:1:/a\nbob:2:/b\n", "[user¦uid¦home] ann¦1¦/a / bob¦2¦/b"},
	{"colons without a header", "ann:x:0:/a\nbob:x:1:/b\n", "ann¦x¦0¦/a / bob¦x¦1¦/b"},
	{"space runs", "  t    v\n  1  2.5\n 10 12.5\n", "[t¦v] 1¦2.5 / 10¦12.5"},
	{"single spaces without a header", "1 2.5\n2 3.5\n", "1¦2.5 / 2¦3.5"},
	{"three numbers and spaces", "1.5 2.5 3\n2.5 3.5 4\n", "1.5¦2.5¦3 / 2.5¦3.5¦4"},
	{"spaces and decimal commas", "x y\n1,5 2,5\n3,5 4,5\n5,5 6,5\n", "[x¦y] 1,5¦2,5 / 3,5¦4,5 / 5,5¦6,5"},
	{"spaces and quotes", "name city\n\"Ann Lee\" Rome\n\"Bo Ek\" Oslo\n", "[name¦city] Ann Lee¦Rome / Bo Ek¦Oslo"},
	{"R's row names", "\"a\" \"b\"\n\"1\" 2 3\n\"2\" 4 5\n", "[a¦b¦] 1¦2¦3 / 2¦4¦5"},
	{"spaces under remarks", "# run 4 of the day\n# by hand\nx y\n1 2\n3 4\n", "[x¦y] 1¦2 / 3¦4"},
	{"comma and space", "a, b, c\n1, \"x, y\", 3\n4, z, \n", "[a¦b¦c] 1¦x, y¦3 / 4¦z¦"},
	{"comma and space in text", "name, city\nAnn, Rome\nBo, Oslo\n", "[name¦city] Ann¦Rome / Bo¦Oslo"},
	{"spaces in some values stay", "a,b\n1, x\n2, y\n", "[a¦b] 1¦ x / 2¦ y"},
	{"a space before a quote", "a,b\n1, \"x, y\"\n2,z\n", "[a¦b] 1¦x, y / 2¦z"},

	{"one column of names", "full name\nAnn Lee\nBo Ek\n", "[full name] Ann Lee / Bo Ek"},
	{"one column with commas", "name\nDoe, Jo\nRoe, Al\nPoe, Ed\n", "[name] Doe, Jo / Roe, Al / Poe, Ed"},
	{"one column of decimal commas", "price\n1,5\n2,25\n3,75\n", "[price] 1,5 / 2,25 / 3,75"},
	{"one column of decimal commas, long name", "net price\n1,5\n2,25\n3,75\n", "[net price] 1,5 / 2,25 / 3,75"},
	{"one column of times", "2024-01-01 10:00:00\n2024-01-01 10:00:01\n", "2024-01-01 10:00:00 / 2024-01-01 10:00:01"},
	{"one column of times, named", "taken at\n2024-01-01 10:00\n2024-01-01 10:05\n", "[taken at] 2024-01-01 10:00 / 2024-01-01 10:05"},
	{"one column of addresses", "url\nhttp://a.example\nhttp://b.example\n", "[url] http://a.example / http://b.example"},
	{"one column of rooms", "room\nRoom 1\nRoom 2\nRoom 3\n", "[room] Room 1 / Room 2 / Room 3"},
	{"one column of numbers", "1\n2\n3\n", "1 / 2 / 3"},
	{"one quoted column", "note\n\"a,b\"\n\"c;d\"\n", "[note] a,b / c;d"},
	{"one column with a comma in its name", "Remarks, if any\ndry\nwet\nhot\n", "[Remarks, if any] dry / wet / hot"},

	{"a quote on the last line", "a,b\n1,x\n2,\"y,z\"", "[a¦b] 1¦x / 2¦y,z"},
	{"inch marks", "size,n\n5\",1\n6\" nail,2\n", `[size¦n] 5"¦1 / 6" nail¦2`},
	{"single quotes", "'a','b'\n'x',1\n'y',2\n", "[a¦b] x¦1 / y¦2"},
	{"single quotes where needed", "a,b\n'x,y',1\nz,2\n", "[a¦b] x,y¦1 / z¦2"},
	{"apostrophes", "a,b\n'tis,1\nboys',2\n'007',3\n", "[a¦b] 'tis¦1 / boys'¦2 / '007'¦3"},
	{"backslash escapes", "a,b\n\"say \\\"hi\\\"\",1\n\"x\",2\n", `[a¦b] say "hi"¦1 / x¦2`},
	{"escaped delimiters", "a,b\nx\\,y,1\nz,2\n", "[a¦b] x,y¦1 / z¦2"},
	{"paths", "dir,n\n\"C:\\tmp\\\",1\nD:\\,2\n\\\\host\\x,3\n", `[dir¦n] C:\tmp\¦1 / D:\¦2 / \\host\x¦3`},
	{"TSV that never quotes", "a\tb\n\"Hi\" she said\t1\nno\t2\n", `[a¦b] "Hi" she said¦1 / no¦2`},
	{"a stray quote", "a,b\n\"x,1\ny,2\nz,3\n", "[a¦b] ! / y¦2 / z¦3"},
	{"a broken first row is not a title", "\"1,2\n3,4\n5,6\n7,8\n", "! / 3¦4 / 5¦6 / 7¦8"},

	{"sep line", "sep=|\na,b|c\n1,2|3\n", "[a,b¦c] 1,2¦3"},
	{"quoted sep line", "\"sep=;\"\r\na;b\r\n", "[a¦b]"},
	{"title", "Sales\n\nid,n\n1,2\n", "[id¦n] 1¦2"},
	{"padded title", "Sales,,\n,,\nid,n,m\nx,2,3\n", "[id¦n¦m] x¦2¦3"},
	{"padded title over two columns", "Sales of May,\n,\nid,n\nx,2\ny,3\n", "[id¦n] x¦2 / y¦3"},
	{"title over text", "Our staff,,\nname,city,job\nAnn,Rome,cook\n", "[name¦city¦job] Ann¦Rome¦cook"},
	{"title that is a date", "2024-05-01,,\n,,\nid,n,m\n1,2,3\n4,5,6\n", "[id¦n¦m] 1¦2¦3 / 4¦5¦6"},
	{"title of two lines in quotes", "\"Sales\nof May\",,\nid,n,m\n1,2,3\n", "[id¦n¦m] 1¦2¦3"},
	{"title wider than the table", "Made by,Ann Lee on the first Monday, 3 May\nx,y\n1,2\n3,4\n5,6\n", "[x¦y] 1¦2 / 3¦4 / 5¦6"},
	{"title over data without a header", "Logger 7 export\n1,2.5\n3,4.5\n", "1¦2.5 / 3¦4.5"},
	{"titles over data without a header", "Logger 7\nstarted today\n1.5,2\n3.5,4\n5.5,6\n", "1.5¦2 / 3.5¦4 / 5.5¦6"},
	{"settings above the header", "Device,X1\nRate,50\nt,a,b\n0,1,2\n1,3,4\n", "[t¦a¦b] 0¦1¦2 / 1¦3¦4"},
	{"settings as wide as the table", "Device,X1\nRate,50\n\nt,v\n0,1\n1,3\n2,5\n3,7\n", "[t¦v] 0¦1 / 1¦3 / 2¦5 / 3¦7"},
	{"more settings than rows", "A,x\nB,y\nC,z\nD,w\n\nt,a,b,c\n0,1,2,7\n1,3,4,9\n", "[t¦a¦b¦c] 0¦1¦2¦7 / 1¦3¦4¦9"},
	{"groups above the names", "Left,,Right,\nx,y,x,y\n1,2,3,5\n", "[x¦y¦x¦y] 1¦2¦3¦5"},
	{"a logger's description, names and units", "LOG,station,v2,17\nt,a,b\ns,V,A\n0,1,5\n1,2,2\n2,4,1\n", "[t¦a¦b] s¦V¦A / 0¦1¦5 / 1¦2¦2 / 2¦4¦1"},
	{"title over a thin row of text", "Gifts,,,\nWho,When,From,What\nAnn,None so far,,\n", "[Who¦When¦From¦What] Ann¦None so far¦¦"},
	{"padded settings", "Name:,Ann,,,\nYear:,2016,,,\n,,,,\nTo,Km,Why,Rail,Sum\nYork,7,Talk,,5\nBath,9,Talk,4,4\n", "[To¦Km¦Why¦Rail¦Sum] York¦7¦Talk¦¦5 / Bath¦9¦Talk¦4¦4"},
	{"a thin first row is not a title", "7.5,,,\nlate,a,b,\n1.5,a,b,3\n2.5,c,d,4\n3.5,c,d,9\n", "7.5¦¦¦ / late¦a¦b¦ / 1.5¦a¦b¦3 / 2.5¦c¦d¦4 / 3.5¦c¦d¦9"},
	{"an empty first row without a header", ",\n1,2\n3,4\n", "¦ / 1¦2 / 3¦4"},
	{"units stay a row", "t,v\ns,mV\n0,1\n1,2\n2,4\n", "[t¦v] s¦mV / 0¦1 / 1¦2 / 2¦4"},
	{"a short row under the header", "a,b,c\nx\ny,late,late\nz,1,2\nw,3,4\nv,5,6\n", "[a¦b¦c] x¦¦ / y¦late¦late / z¦1¦2 / w¦3¦4 / v¦5¦6"},
	{"a short first row of data", "Ann Lee\nBo,1,2\nCy,3,4\n", "[Ann Lee¦¦] Bo¦1¦2 / Cy¦3¦4"},
	{"one table above another", "a,b\n1,2\n3,4\n\nx,y,z\n1,2,4\n4,5,7\n7,8,1\n", "[a¦b¦] 1¦2¦ / 3¦4¦ / x¦y¦z / 1¦2¦4 / 4¦5¦7 / 7¦8¦1"},
	{"an unnamed column over text", "name,\nAnn,x\nBo,y\n", "[name¦] Ann¦x / Bo¦y"},
	{"an unnamed index", ",v\n0,5\n1,6\n", "[¦v] 0¦5 / 1¦6"},

	{"remarks above", "# Exported: today\n# Source: a, b\nx,y\n1,2\n", "[x¦y] 1¦2"},
	{"remarks above text", "# Exported: today\n# Source: Rome\nx,y\na,b\n", "[x¦y] a¦b"},
	{"remarks above one column", "# Exported: today\n# Source: Rome\nv\n1\n2\n", "[v] 1 / 2"},
	{"a header that starts with a hash", "# by hand\n#t,v\n1,2\n3,4\n", "[#t¦v] 1¦2 / 3¦4"},
	{"a column named hash", "#,name\n1,Ann\n", "[#¦name] 1¦Ann"},
	{"colours without a header", "#102030,1\n#405060,2\nnone,3\n", "#102030¦1 / #405060¦2 / none¦3"},
	{"comments among the rows", "t,v\n1,2\n# restarted\n3,4\n", "[t¦v] 1¦2 / 3¦4"},
	{"a short row with a hash", "tag,n\n#go,1\n#rust\nx,2\n", "[tag¦n] #go¦1 / #rust¦ / x¦2"},

	{"text has a header", "Ann,Rome\nBo,Oslo\n", "[Ann¦Rome] Bo¦Oslo"},
	{"a first row like the rest", "Ann,2024-01-05,1.5\nBo,2024-01-06,2\n", "Ann¦2024-01-05¦1.5 / Bo¦2024-01-06¦2"},
	{"a first row with a gap", "1,NA,x\n2,5,y\n", "1¦NA¦x / 2¦5¦y"},
	{"years as names", "land,2019,2020\nPeru,1.5,2\nChad,3,4\n", "[land¦2019¦2020] Peru¦1.5¦2 / Chad¦3¦4"},
	{"years over counts that could be years", "land,2019,2020,2021\nPeru,1900,15,7\nChad,3,2050,4\n", "[land¦2019¦2020¦2021] Peru¦1900¦15¦7 / Chad¦3¦2050¦4"},
	{"years as data", "Ann,1990,2020\nBo,1985,2019\n", "Ann¦1990¦2020 / Bo¦1985¦2019"},
	{"dates as names", "land,1/22/20,1/23/20\nPeru,1,2\n", "[land¦1/22/20¦1/23/20] Peru¦1¦2"},
	{"numbers as names", "nm,0.1,0.5,1.0\n400,1.5,2,3\n401,2,3,4\n", "[nm¦0.1¦0.5¦1.0] 400¦1.5¦2¦3 / 401¦2¦3¦4"},
	{"pandas' numbered columns", ",0,1\n0,0.5,0.7\n1,0.2,0.1\n", "[¦0¦1] 0¦0.5¦0.7 / 1¦0.2¦0.1"},

	{"trailing delimiters", "a,b,\n1,2,\n3,4,\n", "[a¦b] 1¦2 / 3¦4"},
	{"trailing delimiters in the rows", "a,b\n1,2,\n3,4,\n", "[a¦b] 1¦2 / 3¦4"},
	{"an empty last column with a name", "a,b,c\n1,2,\n", "[a¦b¦c] 1¦2¦"},
	{"a long row is damage", "a,b\n1,2\n3,4,5\n6,7\n", "[a¦b] 1¦2 / ! / 6¦7"},
	{"long rows are the width", "a,b\n1,2,3\n4,5,6\n", "[a¦b¦] 1¦2¦3 / 4¦5¦6"},
	{"an unnamed column that is seldom filled", "a,b\n1,2,\n3,4,x\n5,6,\n", "[a¦b¦] 1¦2¦ / 3¦4¦x / 5¦6¦"},
	{"all rows are short", "a,b,c\n1\n2\n", "[a¦b¦c] 1¦¦ / 2¦¦"},
}

func TestSniff(t *testing.T) {
	for _, tc := range sniffCases {
		t.Run(tc.name, func(t *testing.T) {
			if got := readSniffed(t, []byte(tc.in), recipe.Input{}).String(); got != tc.want {
				t.Errorf("%q\n got %s\nwant %s", tc.in, got, tc.want)
			}
		})
	}
}

func TestSniffKeepsWhatIsStated(t *testing.T) {
	for _, tc := range []struct {
		name, in string
		stated   recipe.Input
		want     string
	}{
		{"delimiter", "a;b,c\n1;2,3\n", recipe.Input{Delimiter: new(",")}, "[a;b¦c] 1;2¦3"},
		{"delimiter against a sep line", "sep=;\na;b,c\n", recipe.Input{Delimiter: new(",")}, "[a;b¦c]"},
		{"no quote", "\"a\",b\n", recipe.Input{Quote: new("")}, `["a"¦b]`},
		{"no escape", "a,b\nx\\,y,1\nz,2\nw,3\n", recipe.Input{Escape: new("")}, "[a¦b] ! / z¦2 / w¦3"},
		{"spaces", "a, b\n1, 2\n", recipe.Input{Spaces: "keep"}, "[a¦ b] 1¦ 2"},
		{"no lines to skip", "Sales,,\n,,\na,b,c\n1,2,3\n", recipe.Input{SkipLines: new(0)}, "[Sales¦¦] ¦¦ / a¦b¦c / 1¦2¦3"},
		{"lines to skip", "x,\"y\r\n\ra;b\n1;2\n", recipe.Input{SkipLines: new(2)}, "[a¦b] 1¦2"},
		{"header", "1,2\n3,4\n", recipe.Input{Header: new(true)}, "[1¦2] 3¦4"},
		{"no header", "a,b\n3,4\n", recipe.Input{Header: new(false)}, "a¦b / 3¦4"},
		{"comments", "% a;b;c\nx,y\n% d;e;f\n1,2\n", recipe.Input{CommentPrefixes: []string{"%"}}, "[x¦y] 1¦2"},
		{"width", "a,b\n1,2,3\n4,5\n6,7\n", recipe.Input{Width: 3}, "[a¦b¦] 1¦2¦3 / 4¦5¦ / 6¦7¦"},
		{"a quote that is a usual delimiter", "a;|b;c|\n1;2\n", recipe.Input{Quote: new("|")}, "[a¦b;c] 1¦2"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := readSniffed(t, []byte(tc.in), tc.stated).String(); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
	for _, stated := range []recipe.Input{{Commons: &recipe.Commons{}}, {Format: "lines"}} {
		got, guesses, err := delimited.Sniff([]byte("Title\n\na;b\n1;2\n"), true, stated)
		if err != nil || guesses != nil || !reflect.DeepEqual(got, stated) {
			t.Errorf("%+v became %+v, %v, %v", stated, got, guesses, err)
		}
	}
}

func TestSniffStatesItsGuesses(t *testing.T) {
	got := readSniffed(t, []byte("Sales of May;;\n;;\na; b; \n1; 2; \n# paused\n3; 4; \n"), recipe.Input{}).guesses
	want := []table.Guess{
		{Setting: "delimiter", Text: "Fields are separated by semicolons."},
		{Setting: "spaces", Text: "Spaces after a delimiter are not part of the value."},
		{Setting: "skip-lines", Text: "Skipped above the table: “Sales of May”."},
		{Setting: "comment", Text: `Lines that start with "# " are comments.`},
		{Setting: "header", Text: "The first row names the columns."},
		{Setting: "width", Text: "The delimiter at the end of each row starts no column."},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSniffPartOfAFile(t *testing.T) {
	for _, tc := range []struct {
		name, head, delimiter string
		width                 int
	}{
		{"no delimiter yet", "name\nAnn\nB", ",", 1},
		{"one column with commas", "name\nDoe, Jo\nRoe, Al\nP", "", 1},
		{"cut inside quotes", "a;b\n1;\"x,y,z\nx,y,z\nx,y,z\n", ";", 2},
		{"cut inside the header", "a;b;c;d", ";", 0},
		{"a last column that is empty so far", "1,2,\n3,4,\n5", ",", 3},
	} {
		got, _, err := delimited.Sniff([]byte(tc.head), false, recipe.Input{})
		if err != nil || *got.Delimiter != tc.delimiter || got.Width != tc.width {
			t.Errorf("%s: got delimiter %q, width %d, %v", tc.name, *got.Delimiter, got.Width, err)
		}
	}
}

func TestSniffRefuses(t *testing.T) {
	widest := strings.Repeat("a,", table.MaxColumns-1) + "a\n"
	if got, _, err := delimited.Sniff([]byte(widest+widest), true, recipe.Input{}); err != nil || got.Width != table.MaxColumns {
		t.Errorf("at the limit: width %d, %v", got.Width, err)
	}
	for _, tc := range []struct {
		in     string
		stated recipe.Input
		want   string
	}{
		{"a,a," + widest, recipe.Input{}, "the table has 100002 columns, and the limit is 100000"},
		{"a", recipe.Input{Quote: new("::")}, `the quote must be one character other than a line end, not "::"`},
	} {
		if _, _, err := delimited.Sniff([]byte(tc.in), true, tc.stated); fmt.Sprint(err) != tc.want {
			t.Errorf("got %v, want %s", err, tc.want)
		}
	}
}

// FuzzSniff checks that the settings can be used, and are a fixed point.
func FuzzSniff(f *testing.F) {
	for _, tc := range sniffCases {
		f.Add(tc.in, true)
	}
	f.Fuzz(func(t *testing.T, text string, whole bool) {
		found, _, err := delimited.Sniff([]byte(text), whole, recipe.Input{})
		if err != nil {
			if table.AsProblem(err, table.Bug).Kind != table.Limit && table.AsProblem(err, table.Bug).Kind != table.Question {
				t.Fatal(err)
			}
			return
		}
		if _, err := delimited.NewDialect(found); err != nil {
			t.Fatal(err)
		}
		again, _, err := delimited.Sniff([]byte(text), whole, found)
		again.CommentPrefixes, again.Width = found.CommentPrefixes, min(again.Width, found.Width) // both may be unset
		if err != nil || !reflect.DeepEqual(again, found) {
			t.Fatalf("%+v became %+v, %v", found, again, err)
		}
	})
}

func BenchmarkSniff(b *testing.B) {
	text := []byte("time,site,level,note\n")
	for i := 0; len(text) < 256<<10; i++ {
		text = fmt.Appendf(text, "2024-01-01 10:00:%02d,site %d,%d.5,\"it's dry; calm, too\"\n", i%60, i%7, i)
	}
	for b.Loop() {
		if _, _, err := delimited.Sniff(text, false, recipe.Input{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestSniffTakesNULsAmongSpaces(t *testing.T) {
	settings, _, err := delimited.Sniff([]byte("\n    \x00\x00    ID NAME                V\n----"), true, recipe.Input{})
	if err != nil || settings.Delimiter == nil {
		t.Errorf("got %+v, %v", settings, err)
	}
}
