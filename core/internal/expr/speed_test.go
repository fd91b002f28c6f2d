package expr

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func tracksBatch() *table.Batch {
	rng := rand.New(rand.NewPCG(3, 4))
	words := []string{"naïve", "late", "reset", "north", "flow", "alarm", "pressure"}
	records := make([][]string, 1024)
	for i := range records {
		records[i] = []string{pick(rng, words...), pick(rng, words...), string(table.AppendInstant(nil, 1767225600000+250*int64(i), table.Millis)),
			fmt.Sprintf("%.5f", rng.Float64()*180-90), fmt.Sprintf("%.5f", rng.Float64()*360-180)}
	}
	return textBatch(records...)
}

var tracks = recipe.Converter{
	Outputs: named("id=md5(stringToBytes($0))", "label=concatenate($1, $2)", "seen=dateTime($3)", "where=point($5::double, $4::double)"),
	Checks:  []recipe.Check{{Kind: "on-globe", Output: "where"}, {Kind: "date-range", Output: "seen", Until: 2e13}},
}

var commonExpressions = []string{
	"md5($0)", "concat($1, $2)", "dateTime($3)", "$4::double", "point($5::double, $4::double)", "try($1::int, 0)", "uppercase($3)",
	"strip($1, 'nt')", "substring($3, 0, 10)", "printf('%s %.2f', $1, $4::double)", "date('yyyy-MM-dd\\'T\\'HH:mm:ss.SSSX', $3)",
	"parseList('string', $3, ':')", "cacheLookup('ports', $1, 'name')", "uuid()", "regexReplace('-'::r, '/', $3)",
}

func TestMD5AgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	var messages [][]byte
	for _, length := range rng.Perm(200) { // every way to pad, in lanes that finish apart
		message := make([]byte, length+rng.IntN(80)) // what lies past its end must not count
		for i := range message {
			message[i] = byte(rng.Uint32())
		}
		messages = append(messages, message[:length])
		got, want := make([]md5Sum, len(messages)), make([]md5Sum, len(messages))
		sumMD5(got, messages)
		sumMD5Portable(want, messages)
		if !slices.Equal(got, want) || !bytes.Equal(appendHex([]byte("x"), got), appendHexPortable([]byte("x"), want)) {
			t.Fatalf("they differ on %d messages", len(messages))
		}
	}
}

func benchmarkConverter(b *testing.B, c recipe.Converter) {
	p, batch := mustConvert(b, c), tracksBatch()
	b.SetBytes(int64(len(batch.Whole.Data) + batch.Rows))
	for b.Loop() {
		p.Run(batch)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batch.Rows), "ns/row")
}

func BenchmarkTracks(b *testing.B) { benchmarkConverter(b, tracks) }

func BenchmarkExpression(b *testing.B) {
	for _, expression := range append(commonExpressions, `regexReplace('(\\d+)-(\\d+)'::r, '$2/$1', $3)`, `regexReplace('[aeiou]'::r, '', $2)`) {
		b.Run(expression, func(b *testing.B) {
			benchmarkConverter(b, recipe.Converter{Outputs: named("out=" + expression), Caches: testCaches})
		})
	}
}

func BenchmarkMD5(b *testing.B) {
	batch := tracksBatch()
	messages, sums := make([][]byte, batch.Rows), make([]md5Sum, batch.Rows)
	for row := range messages {
		messages[row] = batch.Whole.Bytes(row)
	}
	for name, sum := range map[string]func([]md5Sum, [][]byte){"build": sumMD5, "portable": sumMD5Portable} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(batch.Whole.Data)))
			for b.Loop() {
				sum(sums, messages)
			}
		})
	}
}
