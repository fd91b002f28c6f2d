// Package storage holds the bytes of a conversion that are not in a Block:
// inputs that can be read again, and scratch files for what outgrows memory.
// Its errors are Problems of kind IO or Limit.
package storage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"runtime"

	"github.com/hack-pad/hackpadfs"

	"rowmill/core/internal/table"
)

// File is a temporary file with a name of its own.
type File struct {
	Name string
	fs   hackpadfs.FS
	file hackpadfs.File
	size int64
}

// Create makes an empty File at the top of a file system.
func Create(fsys hackpadfs.FS, perm hackpadfs.FileMode) (*File, error) {
	name := fmt.Sprintf(".rowmill-%016x.part", rand.Uint64())
	file, err := hackpadfs.OpenFile(fsys, name, hackpadfs.FlagReadWrite|hackpadfs.FlagCreate|hackpadfs.FlagExclusive, perm)
	if err != nil {
		return nil, WriteFailure(err)
	}
	return &File{Name: name, fs: fsys, file: file}, nil
}

// ReadAt fills p, or fails.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n, err := hackpadfs.ReadAtFile(f.file, p, offset)
	if n < len(p) {
		return n, table.Errorf(table.IO, "cannot read a scratch file back: %w", bare(err))
	}
	return n, nil
}

// WriteAt writes all of p, or fails.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := hackpadfs.WriteAtFile(f.file, p, offset)
	if err == nil && n < len(p) {
		err = io.ErrShortWrite
	}
	f.size = max(f.size, offset+int64(n))
	return n, WriteFailure(err)
}

// Write appends.
func (f *File) Write(p []byte) (int, error) { return f.WriteAt(p, f.size) }

// Keep closes the File and leaves it in place.
func (f *File) Keep() error {
	file := f.file
	f.file = nil
	if file == nil {
		return nil
	}
	return WriteFailure(file.Close())
}

// Close deletes the File.
func (f *File) Close() error { return errors.Join(f.Keep(), hackpadfs.Remove(f.fs, f.Name)) }

// WriteFailure explains an error of a write, if there is one.
func WriteFailure(err error) error {
	if _, explained := errors.AsType[*table.Problem](err); err == nil || explained {
		return err
	}
	return table.Errorf(table.IO, "cannot write: %w", bare(err))
}

// bare drops a temporary file's name, which means nothing to the user.
func bare(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Scratch is a job's place for what it must come back to.
type Scratch struct {
	// FS takes the files. Without one, what outgrows Memory is refused.
	FS hackpadfs.FS
	// Memory is how many bytes all Spools together may hold in memory.
	Memory int
	held   int
}

// BeatsNewMemory reports whether tens of megabytes are sooner written to a file and
// read back than held. So it is in WebAssembly, where each new page of memory faults.
func (s *Scratch) BeatsNewMemory() bool { return s.FS != nil && runtime.GOARCH == "wasm" }

// Create makes a File that only this user can read.
func (s *Scratch) Create() (*File, error) {
	if s.FS == nil {
		problem := table.Errorf(table.Limit, "the job outgrows its memory, and has no place for scratch files")
		problem.Remedy = "convert a smaller input, or give it scratch storage"
		return nil, problem
	}
	return Create(s.FS, 0o600)
}
