package columnar_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rowmill/core"
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// decode prints a file's first rows with no engine around the reader, so that a panic shows.
func decode(name string, file []byte) (text []byte, err error) {
	f, _ := format.Input(name)
	options := format.Options{MaxRecord: 1 << 20, Scratch: &storage.Scratch{Memory: 1 << 20}}
	tables, err := f.Read.Open([]format.File{{At: bytes.NewReader(file), Size: int64(len(file))}}, options)
	if err != nil {
		return nil, err
	}
	scan, err := tables[0].Scan()
	if err != nil {
		return nil, err
	}
	decoder, err := f.Read.NewDecoder(format.Setup{Layout: tables[0].Layout})
	for b := new(table.Batch); err == nil && len(text) < 1<<16; {
		var task []byte
		task, err = scan.Next(nil)
		decoder.Reset(task)
		for more := err == nil; more; {
			b.Reset(true)
			more, err = decoder.Next(b)
			for row := 0; more && row < b.Rows; row++ {
				for i := range b.Columns {
					text = append(b.Columns[i].AppendCell(text, row), '\t')
				}
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return text, nil
	}
	return text, err
}

// seeds returns a format's small files by their names. `columnar.py make-seeds` wrote them with pyarrow.
func seeds(t testing.TB, name string) map[string][]byte {
	files := map[string][]byte{"ours": convert(t, []byte("a,b\n1,x\n,x\n3,y\n"), "to="+name)}
	for _, path := range filesIn(t, "testdata") {
		if strings.Contains(filepath.Ext(path), name) {
			files[filepath.Base(path)] = readFile(t, path)
		}
	}
	return files
}

func checkRefusal(t testing.TB, err error) {
	t.Helper()
	if problem, ok := errors.AsType[*core.Problem](err); err != nil && (!ok || problem.Kind != core.BadData && problem.Kind != core.Limit) {
		t.Fatalf("the error is not about the input: %v", err)
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	for _, name := range []string{"parquet", "arrow"} {
		for seed, file := range seeds(t, name) {
			whole, err := decode(name, file)
			if err != nil || len(whole) == 0 {
				t.Fatalf("%s: %v", seed, err)
			}
			accepted := 0
			for size := range len(file) {
				text, err := decode(name, file[:size])
				checkRefusal(t, err)
				if err == nil && bytes.HasPrefix(whole, text) {
					accepted++
				} else if err == nil {
					t.Errorf("%s gives other values when cut at %d", seed, size)
				}
			}
			// A stream may end after any message: this one's schema, dictionary and batch.
			if want := map[string]int{"nested.arrows": 3}[seed]; accepted != want {
				t.Errorf("%s is accepted at %d cuts, want %d", seed, accepted, want)
			}
		}
	}
}

func TestDamageIsRefusedInLittleMemory(t *testing.T) {
	tries := 1500
	if testing.Short() {
		tries = 150
	}
	for _, name := range []string{"parquet", "arrow"} {
		for seed, file := range seeds(t, name) {
			rng := rand.New(rand.NewPCG(1, uint64(len(file))))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for range tries {
				damaged := slices.Clone(file)
				damage := [][]byte{{byte(rng.Uint32())}, {0}, {0xff, 0xff, 0xff, 0x7f}, {0xfe, 0xff, 0xff, 0xff, 0x07}}[rng.IntN(4)]
				copy(damaged[rng.IntN(len(file)):], damage)
				_, err := decode(name, damaged)
				checkRefusal(t, err)
			}
			runtime.ReadMemStats(&after)
			if each := (after.TotalAlloc - before.TotalAlloc) / uint64(tries); each > 1<<20 {
				t.Errorf("%s: each try took %d bytes", seed, each)
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	parquet, stream := convert(t, []byte("a\n1\n2\n"), "to=parquet"), convert(t, []byte("a\n1\n"), "to=arrow-stream")
	flipped := slices.Clone(parquet)
	flipped[bytes.Index(flipped, []byte("\x28\xb5\x2f\xfd"))+12] ^= 1 // in the first page, after ZSTD's magic
	for want, file := range map[string][]byte{
		`does not match its checksum (column "a")`:                 flipped,
		"the file does not end as Parquet does, so it may be cut":  parquet[:len(parquet)-1],
		"the file does not end as Arrow does, so it may be cut":    stream[:len(stream)-9],
		"Rowmill does not read encrypted Parquet":                  []byte("PARE\x10\x00\x00\x00........\x04\x00\x00\x00PARE"),
		"Rowmill does not read Feather 1":                          []byte("FEA1\x00\x00\x00\x00........FEA1"),
		"Rowmill does not read several Arrow streams in one file;": slices.Concat(stream, stream),
	} {
		if _, err := run(t, core.Resources{}, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTextThatStartsWithAMagicIsText(t *testing.T) {
	for _, text := range []string{"PAR1,PAR2\n1,2\n", "PAR1\n1\n", "PARENT,CHILD\na,b\n", "ARROW1,FEA1\n1,2\n", "FEA1,FEA2\n1,2\n"} {
		if got := string(convert(t, []byte(text))); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestTextThatIsNotUTF8RejectsItsRow(t *testing.T) {
	for _, seed := range []string{"dictionary.parquet", "nested.arrows"} {
		file := bytes.ReplaceAll(readFile(t, filepath.Join("testdata", seed)), []byte("pump"), []byte("p\xffmp"))
		if _, err := run(t, core.Resources{}, file); err == nil || !strings.Contains(err.Error(), "the text is not valid UTF-8") {
			t.Errorf("%s: got %v", seed, err)
		}
	}
}

func fuzz(f *testing.F, name string) {
	for _, file := range seeds(f, name) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		_, err := decode(name, file)
		checkRefusal(t, err)
	})
}

func FuzzParquet(f *testing.F) { fuzz(f, "parquet") }

func FuzzArrow(f *testing.F) { fuzz(f, "arrow") }
