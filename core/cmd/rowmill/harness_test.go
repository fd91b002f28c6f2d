//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// program is the real command, and root the checkout.
var program, root string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "rowmill-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	program = filepath.Join(folder, "rowmill")
	root, _ = filepath.Abs("../../..")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// files are contents by path. A link's content is "-> TARGET", an empty folder's
// path ends in a slash, and a TsFile is shown as CSV.
type files map[string]string

// sandbox is a working folder with a TMPDIR of its own.
type sandbox struct {
	*testing.T
	folder, scratch string
	given           files
}

func newSandbox(t *testing.T, given files) *sandbox {
	s := &sandbox{T: t, folder: t.TempDir(), scratch: t.TempDir(), given: given}
	for name, content := range given {
		s.must(os.MkdirAll(s.path(filepath.Dir(name)), 0o777))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			s.must(os.Symlink(target, s.path(name)))
		} else if !strings.HasSuffix(name, "/") {
			s.must(os.WriteFile(s.path(name), []byte(content), 0o666))
		}
	}
	t.Cleanup(func() {
		if left, _ := os.ReadDir(s.scratch); len(left) > 0 {
			t.Errorf("scratch is left behind: %v", left)
		}
	})
	return s
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) path(name string) string { return filepath.Join(s.folder, name) }

func (s *sandbox) read(path string) string {
	s.Helper()
	if !filepath.IsAbs(path) {
		path = s.path(path)
	}
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

func (s *sandbox) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.folder, new(bytes.Buffer), new(bytes.Buffer)
	cmd.Env = []string{"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "TMPDIR=" + s.scratch, "TZ=UTC", "ROOT=" + root}
	return cmd
}

// ending is what a run printed, and its exit status.
type ending struct {
	stdout, stderr string
	status         int
}

func (s *sandbox) wait(cmd *exec.Cmd) (got ending) {
	s.Helper()
	if cmd.Process == nil {
		s.must(cmd.Start())
	}
	_ = cmd.Wait()
	if stdout, ok := cmd.Stdout.(*bytes.Buffer); ok {
		got.stdout = stdout.String()
	}
	if stderr, ok := cmd.Stderr.(*bytes.Buffer); ok {
		got.stderr = strings.NewReplacer(s.scratch, "$TMPDIR", s.folder, "$PWD", root, "$ROOT").Replace(stderr.String())
	}
	got.status = cmd.ProcessState.ExitCode()
	return got
}

func (s *sandbox) rowmill(args ...string) ending { return s.wait(s.command(program, args...)) }

// output runs a command that must succeed.
func (s *sandbox) output(args ...string) string {
	s.Helper()
	got := s.rowmill(args...)
	if got.status != exitDone {
		s.Fatalf("rowmill %q: exit status %d\n%s", args, got.status, got.stderr)
	}
	return got.stdout
}

// changes returns the files that are not as they were given.
func (s *sandbox) changes() files {
	s.Helper()
	changed := files{}
	s.must(filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error {
		name, content := strings.TrimPrefix(path, s.folder+"/"), ""
		if entry.IsDir() {
			if inside, _ := os.ReadDir(path); len(inside) > 0 || path == s.folder {
				return err
			}
			name += "/"
		} else if target, err := os.Readlink(path); err == nil {
			content = "-> " + target
		} else if entry.Type().IsRegular() {
			content = s.read(path)
		}
		if given, was := s.given[name]; was && given == content || isSidecar(path) {
			return nil
		}
		changed[name] = content
		if strings.HasPrefix(content, "TsFile") {
			changed[name] = "TsFile of " + s.output("convert", path)
		}
		return nil
	}))
	for name := range s.given {
		if _, err := os.Lstat(s.path(name)); err != nil {
			changed[name] = "deleted"
		}
	}
	return changed
}

// isSidecar reports whether a file is the Recipe of rejected rows that lie beside it.
func isSidecar(path string) bool {
	rejects := filepath.Join(filepath.Dir(path), strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "."), ".recipe.json"))
	_, err := os.Stat(rejects)
	return err == nil && path == sidecarOf(rejects)
}

func (s *sandbox) expect(got, want ending, changes files) {
	s.Helper()
	if got != want {
		s.Errorf("exit status %d, want %d\nstdout: %.2000q\n  want: %.2000q\nstderr: %q\n  want: %q", got.status, want.status, got.stdout, want.stdout, got.stderr, want.stderr)
	}
	if changed := s.changes(); !maps.Equal(changed, changes) {
		s.Errorf("files: %.2000q\n want: %.2000q", changed, changes)
	}
}

// scenario is a shell's command line and all that it must do.
type scenario struct {
	name           string // or else the line
	given          files  // or else the table's
	line           string
	status         int
	stdout, stderr string
	changes        files
}

func play(t *testing.T, given files, scenarios []scenario) {
	for _, sc := range scenarios {
		t.Run(cmp.Or(sc.name, sc.line), func(t *testing.T) {
			t.Parallel()
			if sc.given == nil {
				sc.given = given
			}
			s := newSandbox(t, sc.given)
			s.expect(s.wait(s.command("sh", "-c", sc.line)), ending{sc.stdout, sc.stderr, sc.status}, sc.changes)
		})
	}
}

const (
	pumps    = "pump,flow\nP1,4\nP2,5.5\n"
	pumpsTSV = "pump\tflow\nP1\t4\nP2\t5.5\n"
	readings = "time,site,level\n1,north,1.5\n1,south,2.5\n2,north,3.5\n"
	// stored is readings in a TsFile.
	stored = "TsFile of time,site,level\n1,north,1.5\n2,north,3.5\n1,south,2.5\n"
	// damaged has a row that is too long, which damagedRejects holds.
	damaged        = "pump,flow\nP1,4\nP2,5,x\nP3,6\nP4,7\n"
	damagedGood    = "pump,flow\nP1,4\nP3,6\nP4,7\n"
	damagedRejects = "pump,flow\nP2,5,x\n"
	tooLong        = `:3:3: the row has 3 fields, but the table has 2 columns: "x"; quote any value that holds the delimiter, or widen the table with --width 3` + "\n"
	layoutNotes    = "note: Fields are separated by commas. (--delimiter)\nnote: The first row names the columns. (--header)\n"
)
