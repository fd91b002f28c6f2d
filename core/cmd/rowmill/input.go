package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"rowmill/core"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// standard is the path of standard input or output.
const standard = "-"

// mostOpen is how many inputs stay open. A job may have more than a process may have open files.
const mostOpen = 64

// input is a file or stream that has been opened.
type input struct {
	core.Input
	inFolder bool
	file     *os.File // nil if it is open only while it is read
	opened   fs.FileInfo
	// read says that some of it was read. A folder also holds logs, which change and do not matter.
	read atomic.Bool
}

func inputName(path string) string {
	if path == standard {
		return "stdin"
	}
	return path
}

func openInput(path string) (in *input, err error) {
	in = &input{Input: core.Input{Name: inputName(path)}, file: os.Stdin}
	if path != standard {
		in.Path, _ = filepath.Abs(path)
		in.file, err = os.Open(path)
	}
	if err == nil {
		in.opened, err = in.file.Stat()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && (path == "true" || path == "false"):
		return nil, usage("a switch takes its value after an equals sign, as in --header="+path, "there is no file named %s", path)
	case err != nil:
		return nil, cannot("read "+in.Name, err)
	case in.opened.IsDir():
		in.close()
		return nil, usage("name the files in it", "%s is a folder", in.Name)
	}
	// Files under /proc claim to be empty.
	if offset, err := in.file.Seek(0, io.SeekCurrent); in.opened.Mode().IsRegular() && in.opened.Size() > 0 && err == nil && offset == 0 {
		in.At, in.Size = in.file, in.opened.Size()
	} else {
		in.Stream = in.file
	}
	if path != standard {
		in.Resolved, err = readSidecar(path)
	}
	return in, err
}

// openMember opens a file of a folder only when it is read, since most never are, and some soon vanish.
func openMember(path string) (*input, error) {
	in := &input{Input: core.Input{Name: path}, inFolder: true}
	in.Path, _ = filepath.Abs(path)
	in.At = watched{lazyFile(path), &in.read}
	var err error
	if in.opened, err = os.Stat(path); err != nil {
		in.Size = unknownSize // so that reading it fails
		return in, nil
	}
	if in.opened.IsDir() {
		return nil, cannot("list "+path, fs.ErrPermission)
	}
	in.Size = in.opened.Size()
	return in, nil
}

// unknownSize stands for that of a file that has vanished.
const unknownSize = 1 << 20

// watched notes that a file has been read.
type watched struct {
	io.ReaderAt
	read *atomic.Bool
}

func (w watched) ReadAt(p []byte, offset int64) (int, error) {
	w.read.Store(true)
	return w.ReaderAt.ReadAt(p, offset)
}

func (in *input) close() {
	if in.file != nil {
		in.file.Close()
	}
}

// letGo closes a regular file, which each read then opens again.
func (in *input) letGo() {
	if in.file != nil && in.Path != "" && in.isRegular() {
		in.close()
		in.file, in.Stream, in.At = nil, nil, lazyFile(in.Name)
	}
}

// lazyFile is open only while it is read.
type lazyFile string

func (path lazyFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

// isRegular reports whether the input is a file on disk.
func (in *input) isRegular() bool { return in.opened != nil && in.opened.Mode().IsRegular() }

func (in *input) stat() (fs.FileInfo, error) {
	if in.file == nil {
		return os.Stat(in.Name)
	}
	return in.file.Stat()
}

// changed returns a Problem if a regular file is no longer as it was opened.
func (in *input) changed() error {
	now, err := in.stat()
	if err != nil || in.opened == nil || in.inFolder && !in.read.Load() || !now.Mode().IsRegular() || now.Size() == in.opened.Size() && now.ModTime().Equal(in.opened.ModTime()) {
		return nil //nolint:nilerr // every read succeeded
	}
	problem := storage.Changed()
	problem.File = in.Name
	return problem
}

// inputs are the inputs of one job.
type inputs []*input

func openInputs(paths []string) (all inputs, err error) {
	for _, source := range expand(paths) {
		open := openInput
		if source.inFolder {
			open = openMember
		}
		in, err := open(source.path)
		if err != nil {
			all.close()
			return nil, err
		}
		if len(all) >= mostOpen {
			in.letGo()
		}
		all = append(all, in)
	}
	return all, nil
}

func (all inputs) close() {
	for _, in := range all {
		in.close()
	}
}

func (all inputs) forEngine() (list []core.Input) {
	for _, in := range all {
		list = append(list, in.Input)
	}
	return list
}

func (all inputs) changed() error {
	for _, in := range all {
		if err := in.changed(); err != nil {
			return err
		}
	}
	return nil
}

// cannot explains an error of the system, if there is one.
func cannot(action string, err error) error {
	if _, explained := errors.AsType[*table.Problem](err); err == nil || explained {
		return err
	}
	for errors.Unwrap(err) != nil { // the action names the path better
		err = errors.Unwrap(err)
	}
	return table.Errorf(table.IO, "cannot %s: %w", action, err)
}
