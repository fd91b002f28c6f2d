//go:build js && wasm

package main

import (
	"io"

	"github.com/hack-pad/hackpadfs"
)

// hostFS is a hackpadfs.FS on the host's storage: OPFS in a browser, and
// whatever else a platform has. It is flat, and only creates and removes files.
type hostFS struct {
	caller
	area string // "results" or "scratch"
}

func (f hostFS) Open(name string) (hackpadfs.File, error) {
	return f.OpenFile(name, hackpadfs.FlagReadOnly, 0)
}

func (f hostFS) OpenFile(name string, flag int, _ hackpadfs.FileMode) (hackpadfs.File, error) {
	if flag&hackpadfs.FlagCreate == 0 {
		return nil, &hackpadfs.PathError{Op: "open", Path: name, Err: hackpadfs.ErrNotImplemented}
	}
	handle, err := f.ask("create", f.area, name)
	if err != nil {
		return nil, err
	}
	return hostFile{f.caller, handle}, nil
}

func (f hostFS) Remove(name string) error {
	_, err := f.ask("remove", f.area, name)
	return err
}

// hostFile is read and written by offset.
type hostFile struct {
	caller
	handle int
}

func (f hostFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.askWith("readAt", p, f.handle, offset)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f hostFile) WriteAt(p []byte, offset int64) (int, error) {
	return f.askWith("writeAt", p, f.handle, offset)
}

func (f hostFile) Close() error {
	_, err := f.ask("close", f.handle)
	return err
}

func (hostFile) Read([]byte) (int, error)          { return 0, hackpadfs.ErrNotImplemented }
func (hostFile) Stat() (hackpadfs.FileInfo, error) { return nil, hackpadfs.ErrNotImplemented }
