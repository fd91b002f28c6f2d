package engine

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"rowmill/core/internal/storage"
)

// result is one file that a job writes.
type result struct {
	File
	stem, extension string
	number          int // from 1, of a result that may be split

	compressor io.WriteCloser // if set, it is written through
	to         io.Writer
	temp       *storage.File // in the Job's Folder
	opened     io.WriteCloser
	// A staged result is these stretches of a spool.
	spool     *storage.Spool
	stretches []stretch
}

type stretch struct{ offset, size int64 }

func (r *result) Write(p []byte) (int, error) {
	if r.compressor != nil {
		return r.compressor.Write(p)
	}
	return r.store(p)
}

// store writes bytes as the file is to have them.
func (r *result) store(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if r.spool != nil {
		last := len(r.stretches) - 1
		if last < 0 || r.stretches[last].offset+r.stretches[last].size != r.spool.Size() {
			r.stretches, last = append(r.stretches, stretch{offset: r.spool.Size()}), last+1
		}
		r.stretches[last].size += int64(len(p))
	}
	n, err := r.to.Write(p)
	r.Bytes += int64(n)
	return n, storage.WriteFailure(err)
}

type writerFunc func([]byte) (int, error)

func (write writerFunc) Write(p []byte) (int, error) { return write(p) }

// Finish implements format.Result.
func (r *result) Finish(rows int64) error {
	r.Rows = rows
	if r.compressor != nil {
		if err := r.compressor.Close(); err != nil {
			return storage.WriteFailure(err)
		}
	}
	if r.temp == nil {
		return nil
	}
	return r.temp.Keep()
}

// results keeps a job's files where they can be taken back until it succeeds.
type results struct {
	*job
	all []*result
	// staged holds files back from Open, since they may change or lack their names.
	staged bool
	spool  *storage.Spool // of all staged files
}

// start makes a result ready to be written.
func (rs *results) start(r *result) error {
	// Rejected rows may come until the end, and each of many inputs would hold a file open.
	if rs.Folder == nil && rs.staged || r.Rejects && len(rs.inputs) > 1 {
		if rs.spool == nil {
			rs.spool = rs.scratch.NewSpool()
		}
		r.spool, r.to = rs.spool, rs.spool
	} else if err := rs.open(r); err != nil {
		return err
	}
	if rs.Compress != nil && !r.Rejects {
		r.compressor = rs.Compress(writerFunc(r.store))
	}
	rs.all = append(rs.all, r)
	return nil
}

// open points a result at its place in the Folder, or at what Open gives for it.
func (rs *results) open(r *result) (err error) {
	if rs.Folder != nil {
		if r.temp, err = storage.Create(rs.Folder, 0o666); err == nil {
			r.to, r.Path = r.temp, r.temp.Name
		}
		return err
	}
	if r.Name == "" {
		r.Name = uniqueName(r, rs.takenNames())
	}
	r.opened, err = rs.Open(r.File)
	r.to, rs.wentOut = r.opened, true
	return storage.WriteFailure(err)
}

// rewind takes back the results after the first so many.
func (rs *results) rewind(keep int) {
	for _, r := range rs.all[keep:] {
		if r.temp != nil {
			r.temp.Close()
		}
	}
	rs.all = rs.all[:keep]
	if keep == 0 {
		rs.close()
	}
}

func (rs *results) close() {
	if rs.spool != nil {
		rs.spool.Close()
		rs.spool = nil
	}
}

func (rs *results) takenNames() map[string]bool {
	taken := map[string]bool{}
	for _, r := range rs.all {
		taken[strings.ToLower(r.Name)] = true
	}
	return taken
}

// uniqueName names a result so that no file system takes it for another.
func uniqueName(r *result, taken map[string]bool) string {
	stem, extension := cmp.Or(safeName(r.stem), "data"), r.extension
	if r.number > 0 {
		stem = fmt.Sprintf("%s_%d", stem, r.number)
	}
	if r.Rejects {
		extension = ".rejected" + extension
	}
	name := stem + extension
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// deliver names the results and completes them, converted ones first.
func (rs *results) deliver() (files []File, err error) {
	taken := rs.takenNames()
	for _, rejects := range []bool{false, true} {
		for _, r := range rs.all {
			if r.Rejects != rejects {
				continue
			}
			if r.Name == "" {
				r.Name = uniqueName(r, taken)
			}
			if err := rs.complete(r); err != nil {
				return nil, storage.WriteFailure(err)
			}
			files = append(files, r.File)
		}
	}
	return files, nil
}

func (rs *results) complete(r *result) error {
	if r.spool != nil {
		if err := rs.open(r); err != nil {
			return err
		}
		if err := rs.unstage(r); err != nil {
			return err
		}
	}
	if r.opened != nil {
		return r.opened.Close()
	}
	return r.temp.Keep()
}

// unstage copies a result from the spool to its place.
func (rs *results) unstage(r *result) error {
	buffer := make([]byte, min(r.Bytes, 1<<20))
	for _, s := range r.stretches {
		for done := int64(0); done < s.size; done += int64(len(buffer)) {
			piece := buffer[:min(int64(len(buffer)), s.size-done)]
			if _, err := r.spool.ReadAt(piece, s.offset+done); err != nil {
				return err
			}
			if _, err := r.to.Write(piece); err != nil || rs.ctx.Err() != nil {
				return cmp.Or(err, rs.ctx.Err())
			}
		}
	}
	return nil
}
