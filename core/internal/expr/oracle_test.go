package expr

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

func pick(rng *rand.Rand, choices ...string) string { return choices[rng.IntN(len(choices))] }

func randomText(rng *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range rng.IntN(most + 1) {
		text.WriteString(pick(rng, pieces...))
	}
	return text.String()
}

// mutate sometimes deletes, inserts or changes a character of an ASCII text.
func mutate(rng *rand.Rand, text string, pieces ...string) string {
	if rng.IntN(3) > 0 {
		return text
	}
	at := rng.IntN(len(text))
	return text[:at] + randomText(rng, 1, pieces...) + text[at+rng.IntN(2):]
}

// randomReal stays below 1e15, above which Java before 19 may print more than
// the shortest digits.
func randomReal(rng *rand.Rand) string {
	f := (rng.Float64() - 0.4) * math.Pow10(rng.IntN(28)-14)
	if rng.IntN(10) == 0 {
		return pick(rng, "0", "-0", "0.5", "2.5", "1.005", "999999.5", "0.00009999995", "1e7", "0.001", "NaN")
	}
	return strconv.FormatFloat(f, 'g', 1+rng.IntN(17), 64)
}

func quote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(text) + "'"
}

// question is a request to the driver, and the expression that must agree with
// its answer when the last argument is $1.
type question struct {
	expression string
	request    []string
}

func ask(expression string, request ...string) question { return question{expression, request} }

func castQuestion(rng *rand.Rand) question {
	text := randomText(rng, 6, "1", "0", "9", "214748364", "7", "8", "922337203685477580", "-", "+", ".", "e", "d", "F", " ", "0x", "p", "_", "٣", "NaN", "Infinity", "inf")
	if rng.IntN(3) > 0 {
		text = mutate(rng, pick(rng, randomReal(rng), fmt.Sprint(int64(rng.Uint64())>>rng.IntN(64)), "-2147483648", "0x1.8p1", "1e400", "1,000"), "+", " ", "f", "٣", "0", ".")
	}
	switch kind := pick(rng, "int", "long", "float", "double", "narrow"); kind {
	case "narrow":
		return ask("mkstring(' ', toInt($1::double), toLong($1::double), toInt(toLong($1::double)))", kind, pick(rng, randomReal(rng), "-1e30", "3e9", "Infinity"))
	case "float", "double":
		return ask("toString($1::"+kind+")", kind, text)
	default:
		return ask("$1::"+kind, kind, text)
	}
}

func printfQuestion(rng *rand.Rand) question {
	conversion := pick(rng, "d", "d", "x", "X", "o", "f", "f", "f", "e", "E", "g", "G", "s", "S", "b", "c", "%", "n", "q")
	kind := pick(rng, "int", "long", "double", "float", "string", "null")
	if strings.ContainsAny(conversion, "feEgG") && rng.IntN(5) > 0 {
		kind = "double"
	}
	format := "<%" + pick(rng, "", "", "", "1$") + randomText(rng, 2, "-", "#", "+", " ", "0", ",", "(") + pick(rng, "", "3", "14") +
		pick(rng, "", "", ".0", ".1", ".3", ".20") + conversion + pick(rng, ">", ">", ">", "%<s", "%s")
	text, argument := pick(rng, randomReal(rng), randomReal(rng), randomReal(rng), "-Infinity"), "$1::"+kind
	switch kind {
	case "int", "long":
		text = fmt.Sprint(int32(rng.Uint32()) >> rng.IntN(32))
		if conversion == "c" {
			text = pick(rng, "65", "233", "128512", "-1")
		}
	case "float":
		text = fmt.Sprintf("%.3f", rng.Float64()*100)
	case "string":
		text = randomText(rng, 4, "a", "ß", "😀", "é")
	case "null":
		argument = "toInt('x')"
	}
	return ask("printf("+quote(format)+", "+argument+", "+"$1)", "printf", format, kind, text)
}

func dateQuestion(rng *rand.Rand) question {
	name := pick(rng, "dateTime", "dateTime", "dateHourMinuteSecondMillis", "basicDateTime", "basicDateTimeNoMillis", "basicIsoDate", "isoDate",
		"isoLocalDate", "isoLocalDateTime", "isoOffsetDateTime", "isoDateTime")
	text := fmt.Sprintf("%s-%02d-%02d", pick(rng, "2024", "2023", "1900", "0001", "1969", "9999", "2000", "+12024", "-0004"), 1+rng.IntN(12), 1+rng.IntN(31)|rng.IntN(2)*28)
	if strings.Contains(name, "Time") || strings.Contains(name, "Hour") {
		text += pick(rng, "T", "T", "T", "t") + pick(rng, fmt.Sprintf("%02d:%02d:%02d", rng.IntN(25), rng.IntN(61), rng.IntN(61)), "23:59:59", "24:00:00", "1:2:3", "10:20") +
			pick(rng, "", "", ".123", ".987", ".000", ".5", ".", ".000999", ".123456789", ".1234567890")
	}
	if strings.HasPrefix(name, "basic") {
		text = strings.NewReplacer("-", "", ":", "").Replace(text)
	}
	text += pick(rng, "", "", "", "Z", "Z", "z", "+02:00", "-11:30", "+02", "+0200", "-00:00", "+01:02:03", "+18:00", "+18:30", "+01:00[Europe/Oslo]", "Z[Nowhere]")
	return ask("dateToMillis("+name+"($1))", "date", name, mutate(rng, text, "0", "3", ":", "-", " "))
}

func regexQuestion(rng *rand.Rand) question {
	atom := func() string {
		return pick(rng, "a", "b", "B", "é", "k", ".", `\d`, `\s`, `\S`, `\w`, `\W`, `\h`, `\.`, `\Qa.\E`, `\x61`, `\u00e9`, `\0141`, "[ab]", "[^a]", "[]a]", `[\d-]`, `[^\s.]`,
			"[a-z&&[^b]]", "[1[a-b]]", "[[:a:]]", `\p{Alpha}`, `\p{L}`, `\P{Lu}`, `\p{Punct}`, `\p{IsLatin}`, "(a)", "(a|b1)", "(?:ab)", "(?<n>b)", "(?i:b)") +
			pick(rng, "", "", "", "*", "+", "?", "+?", "{2}", "{1,2}")
	}
	branch := func() string {
		return pick(rng, "", "", "", "^", `\A`) + atom() + pick(rng, "", atom(), "("+atom()+")") + pick(rng, "", "", "", "$", `\z`, `\Z`)
	}
	pattern := pick(rng, "", "", "", "(?i)", "(?iu)", "(?s)", "(?x) ", "(?m)") + branch() + pick(rng, "", "", "|"+branch())
	text := randomText(rng, 8, "a", "a", "b", "B", "1", " ", ".", "é", "É", "\u212a", "\v", "\n", ":")
	if rng.IntN(8) == 0 {
		pattern, text = pick(rng, `\b`, `\Ba`, `\b\w`, `a\b`), randomText(rng, 8, "a", "b", " ")
	}
	if rng.IntN(4) == 0 {
		return ask("toString(parseList('string', $1, "+quote(pattern)+"))", "split", pattern, text)
	}
	replacement := pick(rng, "", "X", "<$0>", "<$0>", "<$1a>", "$10", "${n}", `\$\\`, "$")
	return ask("regexReplace("+quote(pattern)+"::r, "+quote(replacement)+", $1)", "replace", pattern, replacement, text)
}

func randomWKT(rng *rand.Rand, depth int) string {
	tag, more := "", ""
	if rng.IntN(5) == 0 {
		tag, more = pick(rng, "", " Z", " M", "Z"), " 7"
	}
	coordinate := func() string { return strings.ReplaceAll(randomReal(rng)+" "+randomReal(rng), "NaN", "1") + more }
	list := func(part func() string) func() string {
		return func() string {
			if rng.IntN(12) == 0 {
				return " EMPTY"
			}
			return pick(rng, "(", " ( ") + part() + randomText(rng, 2, ","+part(), " , "+part()) + ")"
		}
	}
	point := func() string { return "(" + coordinate() + ")" }
	ring := func() string {
		first := coordinate()
		return "(" + first + randomText(rng, 3, ", "+coordinate()) + ", " + pick(rng, first, first, first, first, coordinate()) + ")"
	}
	switch kind := rng.IntN(7); {
	case kind == 6 && depth < 2:
		return "GeometryCollection" + list(func() string { return randomWKT(rng, depth+1) })()
	case kind == 5:
		return "MULTIPOLYGON" + tag + list(list(ring))()
	case kind == 4:
		return "MULTILINESTRING" + tag + list(list(coordinate))()
	case kind == 3:
		return "MULTIPOINT" + tag + pick(rng, list(point)(), list(coordinate)())
	case kind == 2:
		return "polygon" + tag + list(ring)()
	case kind == 1:
		return "LINESTRING" + tag + list(coordinate)()
	}
	return "POINT" + tag + pick(rng, point(), point(), point(), " EMPTY")
}

// TestAgainstJava compares values, and which rows fail, with a JDK and JTS.
func TestAgainstJava(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var questions []question
	for range 3000 {
		questions = append(questions, castQuestion(rng), printfQuestion(rng), printfQuestion(rng), dateQuestion(rng), dateQuestion(rng), regexQuestion(rng),
			ask("geometry($1)", "wkt", randomWKT(rng, 0)), ask("", "wkb", pick(rng, "2", "3"), randomWKT(rng, 0)))
	}
	for field, pattern := range dateFieldPatterns {
		if format := fmt.Sprintf("%%t%c", field); pattern != "" {
			questions = append(questions, ask("printf("+quote(format)+", $1::long)", "printf", format, "long", fmt.Sprint(rng.Int64N(4e12))))
		}
	}
	var requests strings.Builder
	for _, q := range questions {
		for _, part := range q.request {
			requests.WriteString(hex.EncodeToString([]byte(part)) + ",")
		}
		requests.WriteString("\n")
	}
	answers := strings.Split(string(oracle.Java(t, "Expressions", []byte(requests.String()))), "\n")
	values, wrong := map[string]int{}, map[string]int{}
	for i, q := range questions {
		answer, err := hex.DecodeString(answers[i])
		topic, input, want, fails := q.request[0], q.request[len(q.request)-1], string(answer), err != nil
		if topic == "wkb" {
			if fails {
				continue
			}
			var data string
			want, data, _ = strings.Cut(want, ";")
			wkb, _ := hex.DecodeString(data)
			q.expression, input = "geometry(base64Decode($1))", base64.URLEncoding.EncodeToString(wkb)
		}
		got := evaluate(q.expression, input)
		if !fails && (topic == "float" || topic == "double") && got[0] != '!' { // the answer is the exact value
			want = evaluate(q.expression, want)
		}
		if failed := strings.HasPrefix(got, "!") || strings.HasPrefix(got, "?the"); failed != fails || !fails && got != want {
			wrong[topic]++
			if wrong[topic] <= 12 {
				t.Errorf("%s of %q\ngot  %q\nwant %q (fails: %v)", q.expression, input, got, want, fails)
			}
		}
		if !fails {
			values[topic]++
		}
	}
	t.Logf("%d questions; with a value: %v; wrong: %v", len(questions), values, wrong)
	for _, q := range questions {
		if values[q.request[0]] == 0 {
			t.Fatalf("Java failed on every %s", q.request[0])
		}
	}
}
