//go:build unix && !race

package iotdb

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

// missingStatus is how shell.mjs says that Java or Maven is not installed.
const missingStatus = 77

// server is a running IoTDB, with a build of the command.
type server struct {
	home, bin  string
	statements io.Writer
	answers    *bufio.Reader
}

func TestWithIoTDB(t *testing.T) {
	if testing.Short() {
		t.Skip("SKIPPED: IoTDB takes too long for -short")
	}
	s := start(t)
	t.Run("docs", s.testDocs)
	t.Run("load", s.testLoad)
	t.Run("names", s.testNames)
	t.Run("folder", s.testFolder)
}

func start(t *testing.T) *server {
	s, root := &server{home: t.TempDir(), bin: t.TempDir()}, oracle.Root(t)
	var stderr bytes.Buffer
	shell := exec.Command("node", filepath.Join(root, "scripts", "oracles", "iotdb", "shell.mjs"), s.home) //nolint:noctx // it stops its servers when its input ends
	shell.Stderr = &stderr
	in, _ := shell.StdinPipe()
	out, _ := shell.StdoutPipe()
	s.statements, s.answers = in, bufio.NewReader(out)
	err := shell.Start()
	if err == nil {
		t.Cleanup(func() {
			in.Close()
			_ = shell.Wait()
		})
		if _, err = s.answers.ReadBytes('\n'); err != nil {
			err = shell.Wait()
		}
	}
	if (errors.Is(err, exec.ErrNotFound) || shell.ProcessState.ExitCode() == missingStatus) && os.Getenv("CI") == "" {
		t.Skipf("SKIPPED: IoTDB cannot run: %v\n%s", err, &stderr)
	}
	if err != nil {
		t.Fatalf("IoTDB did not start: %v\n%s", err, &stderr)
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", s.bin, filepath.Join(root, "core", "cmd", "rowmill")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return s
}

func (s *server) dataFolder() string { return filepath.Join(s.home, "data") }

type answer struct {
	Error   string      `json:"error"`
	Columns []string    `json:"columns"`
	Types   []string    `json:"types"`
	Rows    [][]*string `json:"rows"`
}

// try runs a statement in the dialect "table" or "tree".
func (s *server) try(t *testing.T, dialect, statement string) (a answer) {
	t.Helper()
	fmt.Fprintln(s.statements, dialect, strings.ReplaceAll(statement, "\n", " "))
	line, err := s.answers.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &a)
	}
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return a
}

func (s *server) do(t *testing.T, dialect, format string, args ...any) answer {
	t.Helper()
	statement := fmt.Sprintf(format, args...)
	a := s.try(t, dialect, statement)
	if a.Error != "" {
		t.Fatalf("%.300s: %s", statement, a.Error)
	}
	return a
}

// shell runs a command line in a folder, with the command on PATH.
func (s *server) shell(t *testing.T, folder, line string) (stdout, stderr string, status int) {
	t.Helper()
	var out, notes bytes.Buffer
	command := exec.CommandContext(t.Context(), "sh", "-ec", line)
	command.Dir, command.Stdout, command.Stderr = folder, &out, &notes
	command.Env = append(os.Environ(), "PATH="+s.bin+":"+os.Getenv("PATH"), "TZ=UTC")
	if err := command.Run(); err != nil && command.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), notes.String(), command.ProcessState.ExitCode()
}

func (s *server) mustShell(t *testing.T, folder, line string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, status := s.shell(t, folder, line)
	if status != 0 {
		t.Fatalf("%s: exit status %d\n%s", line, status, stderr)
	}
	return stdout, stderr
}

// load converts a text, and runs the statement that the command prints.
func (s *server) load(t *testing.T, dialect, csv, flags string) {
	t.Helper()
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "in.csv"), csv)
	_, notes := s.mustShell(t, folder, `rowmill convert in.csv -o "it's.tsfile" `+flags)
	s.do(t, dialect, "%s", statementIn(t, notes))
	if _, err := os.Stat(filepath.Join(folder, "it's.tsfile")); err != nil {
		t.Errorf("LOAD took the file away: %v", err)
	}
}

func statementIn(t *testing.T, notes string) string {
	t.Helper()
	_, statement, found := strings.Cut(notes, "load it with: ")
	if !found {
		t.Fatalf("no statement in:\n%s", notes)
	}
	statement, _, _ = strings.Cut(statement, "\n")
	return statement
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// row has the values that are not null, each in the one spelling that canonical gives.
type row map[string]string

func canonical(text, kind string) string {
	if bits := map[string]int{"FLOAT": 32, "DOUBLE": 64}[kind]; bits != 0 {
		if v, err := strconv.ParseFloat(text, bits); err == nil {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
	}
	return text
}

// rows names the values by their columns, less a prefix, and notes each column's type.
func (a answer) rows(prefix string, types map[string]string) (rows []row) {
	for _, cells := range a.Rows {
		r := row{}
		for i, cell := range cells {
			name := strings.TrimPrefix(a.Columns[i], prefix)
			if name == "Time" || name == "Device" {
				name = strings.ToLower(name)
			}
			types[name] = a.Types[i]
			if cell != nil {
				r[name] = canonical(*cell, a.Types[i])
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// jsonRows reads the command's JSON Lines, in which a measurement of several types has a column for each.
func jsonRows(t *testing.T, lines string, types map[string]string) (rows []row) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var members map[string]jsontext.Value
		if err := json.Unmarshal([]byte(line), &members); err != nil {
			t.Fatal(err)
		}
		r := row{}
		for name, value := range members {
			name, _, _ = strings.Cut(name, "(")
			if value.Kind() == 'n' {
				continue
			}
			isText := name == "device" || slices.Contains([]string{"STRING", "TEXT", "DATE"}, types[name])
			if isText != (value.Kind() == '"') {
				t.Fatalf("%s is not %s in %s", name, types[name], line)
			}
			if isText {
				value, _ = jsontext.AppendUnquote(nil, value)
			}
			r[name] = canonical(string(value), types[name])
		}
		rows = append(rows, r)
	}
	return rows
}

func expectRows(t *testing.T, what string, got, want []row) {
	t.Helper()
	sorted := func(rows []row) (lines []string) {
		for _, r := range rows {
			lines = append(lines, fmt.Sprintf("%s %q", r["time"], r))
		}
		slices.Sort(lines)
		return append(lines, "no more")
	}
	a, b := sorted(got), sorted(want)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Errorf("%s: of %d rows for %d, row %d\n is %s\nnot %s", what, len(got), len(want), i, a[i], b[i])
			return
		}
	}
}
