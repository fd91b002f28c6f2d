package columnar_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hack-pad/hackpadfs/mem"

	"rowmill/core"
)

type output struct{ bytes.Buffer }

func (*output) Close() error { return nil }

// run converts an input by flags such as "to=csv", and returns its results.
func run(t testing.TB, resources core.Resources, input []byte, flags ...string) ([][]byte, error) {
	t.Helper()
	var settings core.Settings
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		if name == "config" {
			settings.Configs = append(settings.Configs, core.Config{Name: "a.conf", Text: []byte(value)})
		} else {
			settings.Flags = append(settings.Flags, [2]string{name, value})
		}
	}
	recipe, _, err := core.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	scratch, err := mem.NewFS()
	if err != nil {
		t.Fatal(err)
	}
	var outputs []*output
	_, err = core.Convert(t.Context(), core.Job{
		Inputs: []core.Input{{Name: "in", At: bytes.NewReader(input), Size: int64(len(input))}},
		Recipe: recipe, Resources: resources, Scratch: scratch,
		Open: func(core.File) (io.WriteCloser, error) {
			outputs = append(outputs, new(output))
			return outputs[len(outputs)-1], nil
		},
	})
	var results [][]byte
	for _, o := range outputs {
		results = append(results, o.Bytes())
	}
	return results, err
}

// convert is a run that must give one result.
func convert(t testing.TB, input []byte, flags ...string) []byte {
	t.Helper()
	results, err := run(t, core.Resources{}, input, flags...)
	if err != nil || len(results) != 1 {
		t.Fatalf("%v: %d results, %v", flags, len(results), err)
	}
	return results[0]
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t testing.TB, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func filesIn(t testing.TB, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
