package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hack-pad/hackpadfs"
)

// temporaries knows every file and folder that must not outlive its job.
// Whoever holds the lock keeps a signal from ending the program.
type temporaries struct {
	sync.Mutex
	files   map[string]io.Closer // by path
	folders []string             // made by us, parents first; removed if empty
	private string
}

func (t *temporaries) sweep() {
	t.sweepForGood()
	t.Unlock()
}

// sweepForGood keeps the lock, so that nothing more is made.
func (t *temporaries) sweepForGood() {
	t.Lock()
	for path, file := range t.files {
		file.Close()
		os.Remove(path)
	}
	for _, folder := range slices.Backward(t.folders) {
		os.Remove(folder)
	}
	t.files, t.folders, t.private = nil, nil, ""
}

// makeFolder makes a folder and its parents, which stay only if they are used.
func (t *temporaries) makeFolder(path string) error {
	t.Lock()
	defer t.Unlock()
	at := len(t.folders)
	for missing := filepath.Clean(path); missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Lstat(missing); errors.Is(err, fs.ErrNotExist) {
			t.folders = slices.Insert(t.folders, at, missing)
		}
	}
	return cannot("make the folder "+path, os.MkdirAll(path, 0o777))
}

// in returns a file system for the temporary files of one folder.
func (t *temporaries) in(folder string) *tempFS {
	return &tempFS{temps: t, folder: folder, action: "write in " + folder}
}

// scratch returns a file system whose private folder is made when first needed.
func (t *temporaries) scratch() *tempFS {
	return &tempFS{temps: t, action: "write scratch files in " + os.TempDir() + " (set by TMPDIR)"}
}

// tempFS is a hackpadfs.FS whose files the temporaries know of.
type tempFS struct {
	temps  *temporaries
	folder string // empty for the private one
	action string // what an error says cannot be done
}

// path is where a file that has been made is.
func (f *tempFS) path(name string) string {
	if f.folder == "" {
		return filepath.Join(f.temps.private, name)
	}
	return filepath.Join(f.folder, name)
}

func (f *tempFS) Open(name string) (hackpadfs.File, error) {
	return f.OpenFile(name, hackpadfs.FlagReadOnly, 0)
}

func (f *tempFS) OpenFile(name string, flag int, perm hackpadfs.FileMode) (_ hackpadfs.File, err error) {
	t := f.temps
	t.Lock()
	defer t.Unlock()
	if f.folder == "" && t.private == "" {
		if t.private, err = os.MkdirTemp("", "rowmill-"); err != nil {
			return nil, cannot(f.action, err)
		}
		t.folders = append(t.folders, t.private)
	}
	file, err := hackpadfs.OpenFile(folderFS(f.path("")), name, flag, perm)
	if err != nil {
		return nil, cannot(f.action, err)
	}
	if t.files == nil {
		t.files = map[string]io.Closer{}
	}
	t.files[f.path(name)] = file
	return tempFile{file, f.action}, nil
}

func (f *tempFS) Remove(name string) error {
	f.temps.Lock()
	defer f.temps.Unlock()
	delete(f.temps.files, f.path(name))
	return os.Remove(f.path(name))
}

// tempFile says where a write failed, since two disks may be in use.
type tempFile struct {
	hackpadfs.File
	action string
}

func (f tempFile) ReadAt(p []byte, offset int64) (int, error) {
	return hackpadfs.ReadAtFile(f.File, p, offset)
}

func (f tempFile) WriteAt(p []byte, offset int64) (int, error) {
	n, err := hackpadfs.WriteAtFile(f.File, p, offset)
	return n, cannot(f.action, err)
}
