//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// manyPumps is more than a pipe holds, and several blocks.
var manyPumps = pumps + strings.Repeat("P3,6.25\n", 400_000)

// pastMemory is a stream that must be kept in scratch to be read again.
const pastMemory = "(echo pump,note; yes P1,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa | head -n 400000) 2>/dev/null | "

func TestFailedWrites(t *testing.T) {
	scenarios := []scenario{
		{name: "no room for the result", line: "ulimit -f 64; rowmill convert a.csv -o old.tsv", status: exitFailed,
			stderr: "rowmill: cannot write old.tsv: file too large\n"},
		{name: "no room for scratch", line: "ulimit -f 64; " + pastMemory + "rowmill convert --to json", status: exitFailed,
			stderr: "rowmill: stdin: cannot write scratch files in $TMPDIR (set by TMPDIR): file too large\n"},
		{name: "scratch is made only when needed", line: "TMPDIR=/nowhere rowmill convert -q a.csv -o /dev/null"},
		{name: "scratch is removed", line: pastMemory + "rowmill convert -q --to jsonl | tail -n 1 | cut -c 1-12", stdout: `{"pump":"P1"` + "\n"},
		{name: "a closed pipe", line: "{ rowmill convert a.csv; echo $? >&2; } | head -n 1", stdout: "pump,flow\n",
			stderr: "rowmill: standard output was closed before the result was complete\n1\n"},
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		scenarios = append(scenarios,
			scenario{name: "a full device", line: "rowmill convert a.csv > /dev/full", status: exitFailed,
				stderr: "rowmill: cannot write standard output: no space left on device\n"},
			scenario{name: "no result without its rejected rows", given: files{"a.csv": damaged}, line: "rowmill convert a.csv -o b.csv --rejects /dev/full",
				status: exitFailed, stderr: "rowmill: cannot write /dev/full: no space left on device\n"})
	}
	play(t, files{"a.csv": manyPumps, "old.tsv": "old"}, scenarios)
}

// await waits for a file to match a pattern.
func (s *sandbox) await(pattern string) {
	s.Helper()
	for range 6000 {
		if found, _ := filepath.Glob(pattern); found != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	s.Fatal("nothing matches", pattern)
}

// feed starts a command, and leaves it waiting for more of its input.
func (s *sandbox) feed(cmd *exec.Cmd, text string) io.Closer {
	stdin, err := cmd.StdinPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = io.WriteString(stdin, text)
	s.must(err)
	return stdin
}

var interrupted = ending{stderr: "rowmill: interrupted before the end\n", status: exitFailed}

func TestSignalsWhileBlockedOnInput(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSandbox(t, nil)
			cmd := s.command(program, "convert", "--to", "json", "-o", "new/")
			s.feed(cmd, "pump,note\n"+strings.Repeat("P1,"+strings.Repeat("a", 996)+"\n", 30_000))
			s.await(s.path("new/.rowmill-*"))
			s.await(s.scratch + "/*/.rowmill-*")
			s.must(cmd.Process.Signal(signal))
			s.expect(s.wait(cmd), interrupted, nil)
		})
	}
}

func TestSignalWhileBlockedOnOutput(t *testing.T) {
	s := newSandbox(t, files{"a.csv": damaged + manyPumps})
	cmd := s.command(program, "convert", "a.csv")
	s.blockOutput(cmd)
	s.must(cmd.Process.Signal(syscall.SIGTERM))
	s.expect(s.wait(cmd), interrupted, nil)
}

// blockOutput starts a command, and leaves it waiting to write more.
func (s *sandbox) blockOutput(cmd *exec.Cmd) io.Reader {
	cmd.Stdout = nil
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = stdout.Read(make([]byte, 1))
	s.must(err)
	return stdout
}

func TestInputThatChanges(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"longer":  func(path string) error { return os.WriteFile(path, []byte(manyPumps+"P4,1\n"), 0o666) },
		"shorter": func(path string) error { return os.Truncate(path, 100) },
		"touched": func(path string) error { return os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, files{"a.csv": manyPumps})
			cmd := s.command(program, "convert", "a.csv")
			stdout := s.blockOutput(cmd)
			s.must(change(s.path("a.csv")))
			s.given["a.csv"] = s.read("a.csv")
			_, err := io.Copy(io.Discard, stdout)
			s.must(err)
			s.expect(s.wait(cmd), ending{status: exitFailed, stderr: "rowmill: a.csv: the file changed while it was being read; convert it again once it is complete\n"}, nil)
		})
	}
}
