package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// terminal returns the two ends of a new pseudo-terminal.
func (s *sandbox) terminal() (screen, device *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		s.Skip("SKIPPED: there is no pseudo-terminal:", err)
	}
	s.Cleanup(func() { screen.Close() })
	s.must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	s.must(err)
	device, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	return screen, device
}

func TestOnATerminal(t *testing.T) {
	for line, want := range map[string]ending{
		"convert -q a.csv --to tsv": {stdout: "pump\tnote\nP1\t␛]0;owned␇\uFFFD2J\n"},
		"convert a.csv --to tsfile": {status: exitUsage, stdout: "rowmill: a TsFile is binary, and the output is a terminal; name a file with -o, or redirect the output\n"},
		"convert":                   {status: exitUsage, stdout: "rowmill: there is no input; name a file, or - to type the input\n"},
	} {
		t.Run(line, func(t *testing.T) {
			s := newSandbox(t, files{"a.csv": "pump,note\nP1,\x1b]0;owned\a\u009b2J\n"})
			screen, device := s.terminal()
			cmd := s.command(program, strings.Fields(line)...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
			got := s.wait(cmd)
			device.Close()
			shown, _ := io.ReadAll(screen) // ends in EIO
			got.stdout = strings.ReplaceAll(string(shown), "\r\n", "\n")
			s.expect(got, want, nil)
		})
	}
}

func TestProgressBarIsShownAndCleared(t *testing.T) {
	s := newSandbox(t, nil)
	screen, device := s.terminal()
	cmd := s.command("sh", "-c", "yes P1,4 2>/dev/null | rowmill convert -o /dev/null")
	cmd.Stderr, cmd.SysProcAttr = device, &syscall.SysProcAttr{Setpgid: true}
	s.must(cmd.Start())
	device.Close()
	var shown []byte
	for buffer := make([]byte, 4096); !strings.Contains(string(shown), "converting stdin"); {
		n, err := screen.Read(buffer)
		s.must(err)
		shown = append(shown, buffer[:n]...)
	}
	s.must(syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)) // as Ctrl-C does
	rest, _ := io.ReadAll(screen)
	s.wait(cmd)
	if want := "\x1b[2K\rrowmill: interrupted before the end\r\n"; !strings.HasSuffix(string(rest), want) {
		t.Errorf("the screen ends in %q, want %q", rest, want)
	}
}
