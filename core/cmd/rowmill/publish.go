package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"rowmill/core/internal/storage"
)

// delivery is a whole temporary file on its way to a place.
type delivery struct {
	temp string
	to   place
	// target is the file that the place leads to, and temp is beside it, once prepared.
	target string
	// replaces says that the target was there before.
	replaces bool
}

// prepare does all that could fail for lack of room or permission.
func (t *temporaries) prepare(d *delivery) (err error) {
	if err = d.locate(); err != nil {
		return cannot("write "+d.to.path, err)
	}
	if d.to.kind == aStream {
		out, err := d.to.openStream(nil)
		if err != nil {
			return err
		}
		return copyAndClose(out, d.temp)
	}
	if folder := filepath.Dir(d.target); folder != filepath.Dir(d.temp) {
		out, path, err := t.in(folder).create()
		if err == nil {
			err = copyAndClose(out, d.temp)
		}
		if err != nil {
			return err
		}
		d.temp = path
	}
	if earlier, err := os.Stat(d.target); err == nil {
		d.replaces = true
		_ = os.Chmod(d.temp, earlier.Mode().Perm()) // some file systems have no modes
	}
	return nil
}

// locate finds the target, and refuses one that a shell could not write either.
func (d *delivery) locate() (err error) {
	switch d.to.kind {
	case aStream:
		return nil
	case aFolder:
		return syscall.EISDIR
	}
	if d.target, err = resolve(d.to.path); err != nil {
		return err
	}
	if earlier, err := os.Stat(d.target); err == nil && earlier.Mode().Perm()&0o222 == 0 {
		return fs.ErrPermission
	}
	return nil
}

// publish gives prepared files their names. Converted results come first in the
// list and are renamed last, so that none is ever there without its rejected rows.
func (t *temporaries) publish(deliveries []*delivery) error {
	t.Lock()
	defer t.Unlock()
	for i := len(deliveries) - 1; i >= 0; i-- {
		if d := deliveries[i]; d.to.kind == aFile {
			if err := os.Rename(d.temp, d.target); err != nil {
				return cannot("write "+d.to.path, err)
			}
			delete(t.files, d.temp)
		}
	}
	return nil
}

// write puts a small text in a place, as any other result.
func (t *temporaries) write(to place, text []byte) error {
	d := &delivery{to: to}
	if err := t.stage(d, text); err != nil {
		return err
	}
	return t.publish([]*delivery{d})
}

// stage prepares the delivery of a small text. A stream gets it at once.
func (t *temporaries) stage(d *delivery, text []byte) error {
	err := cannot("write "+d.to.path, d.locate())
	var out io.WriteCloser
	if err == nil && d.to.kind == aStream {
		out, err = d.to.openStream(nil)
	} else if err == nil {
		out, d.temp, err = t.in(filepath.Dir(d.target)).create()
	}
	if err != nil {
		return err
	}
	if _, err = out.Write(text); err == nil {
		err = out.Close()
	}
	if err != nil || d.to.kind == aStream {
		return err
	}
	return t.prepare(d)
}

// create makes a temporary file, which stays when it is closed.
func (f *tempFS) create() (io.WriteCloser, string, error) {
	file, err := storage.Create(f, 0o666)
	if err != nil {
		return nil, "", err
	}
	return kept{file}, f.path(file.Name), nil
}

type kept struct{ *storage.File }

func (k kept) Close() error { return k.Keep() }

func copyAndClose(out io.WriteCloser, path string) error {
	in, err := os.Open(path)
	if err == nil {
		defer in.Close()
		_, err = io.Copy(out, in)
	}
	if err != nil {
		return cannot("read a temporary file back", err)
	}
	return out.Close()
}
