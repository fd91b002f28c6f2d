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

	writer io.Writer
	temp   *storage.File  // in the Job's Folder
	spool  *storage.Spool // where it is staged, from offset on
	offset int64
	opened io.WriteCloser
}

func (r *result) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := r.writer.Write(p)
	r.Bytes += int64(n)
	return n, storage.WriteFailure(err)
}

// results keeps a job's files where they can be taken back until it succeeds.
type results struct {
	*job
	all []*result
	// staged holds files back from Open, since they may change or lack their names.
	staged bool
	spools []*storage.Spool
	output *storage.Spool // converted results follow one another, so they share it
}

func (rs *results) create(stem, extension string, rejects bool) (r *result, err error) {
	r = &result{File: File{Rejects: rejects}, stem: cmp.Or(safeName(stem), "data"), extension: extension}
	switch {
	case rs.Folder != nil:
		if r.temp, err = storage.Create(rs.Folder, 0o666); err != nil {
			return nil, err
		}
		r.writer, r.Path = r.temp, r.temp.Name
	case rs.staged:
		r.spool = rs.output
		if rejects || r.spool == nil {
			r.spool = rs.scratch.NewSpool()
			rs.spools = append(rs.spools, r.spool)
		}
		r.writer, r.offset = r.spool, r.spool.Size()
		if !rejects {
			rs.output = r.spool
		}
	default:
		r.Name = uniqueName(r, rs.takenNames())
		if r.opened, err = rs.Open(r.File); err != nil {
			return nil, storage.WriteFailure(err)
		}
		r.writer = r.opened
	}
	rs.all = append(rs.all, r)
	return r, nil
}

// Finish implements format.Result.
func (r *result) Finish(rows int64) error {
	r.Rows = rows
	return r.keep()
}

// keep closes the result's temporary file, and leaves it in place.
func (r *result) keep() error {
	if r.temp == nil {
		return nil
	}
	return r.temp.Keep()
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
	for _, spool := range rs.spools {
		spool.Close()
	}
	rs.spools, rs.output = nil, nil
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
	stem, extension := r.stem, r.extension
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
	var ordered []*result
	for _, rejects := range []bool{false, true} {
		for _, r := range rs.all {
			if r.Rejects != rejects {
				continue
			}
			if r.Name == "" {
				r.Name = uniqueName(r, taken)
			}
			ordered, files = append(ordered, r), append(files, r.File)
		}
	}
	for _, r := range ordered {
		if err := rs.complete(r); err != nil {
			return nil, storage.WriteFailure(err)
		}
	}
	return files, nil
}

func (rs *results) complete(r *result) (err error) {
	if r.spool != nil {
		if r.opened, err = rs.Open(r.File); err != nil {
			return err
		}
		buffer := make([]byte, max(min(r.Bytes, 1<<20), 1))
		for done := int64(0); done < r.Bytes; done += int64(len(buffer)) {
			buffer = buffer[:min(int64(len(buffer)), r.Bytes-done)]
			if _, err := r.spool.ReadAt(buffer, r.offset+done); err != nil {
				return err
			}
			if _, err := r.opened.Write(buffer); err != nil || rs.ctx.Err() != nil {
				return cmp.Or(err, rs.ctx.Err())
			}
		}
	}
	if r.opened != nil {
		return r.opened.Close()
	}
	return r.keep()
}
