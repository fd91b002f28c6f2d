package series

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// folder is the files of a group: a server's, or one TsFile with those beside it.
type folder struct {
	files map[string]format.File
	// kept are the TsFiles that the server answers from.
	kept  []folderFile
	notes []table.Guess
}

type folderFile struct {
	format.File
	serverFile
}

// openFiles opens a TsFile, or a group that groupFiles made.
func openFiles(files []format.File) (*Archive, []table.Guess, error) {
	if len(files) == 1 && files[0].Size > 0 && !parseServerFile(files[0].Name).named {
		archive, err := Open(files[0].At, files[0].Size)
		return archive, nil, err
	}
	f := folder{files: map[string]format.File{}}
	for i, file := range files {
		if stored := parseServerFile(file.Name); (stored.named || i == 0) && f.files[file.Name].At == nil {
			f.kept = append(f.kept, folderFile{file, stored})
		}
		f.files[file.Name] = file
	}
	f.leaveOutCopies()
	f.leaveOutInternal()
	if err := f.leaveOutUnfinished(); err != nil {
		return nil, nil, err
	}
	layers, err := f.layers()
	if err != nil {
		return nil, nil, err
	}
	reader, err := tsfile.OpenLayers(layers)
	if err != nil {
		return nil, nil, readProblem(err)
	}
	f.sumUp(layers)
	return &Archive{file: reader, layered: true}, f.notes, nil
}

func (f *folder) note(format string, args ...any) {
	f.notes = append(f.notes, table.Guess{Text: fmt.Sprintf(format, args...)})
}

// leaveOutCopies drops the files of snapshots and pipes, which lie elsewhere in a data folder.
func (f *folder) leaveOutCopies() {
	var top *serverFile
	for _, file := range f.kept {
		if file.placed && (top == nil || len(file.data) < len(top.data)) {
			top = &file.serverFile
		}
	}
	if top == nil {
		return
	}
	f.kept = slices.DeleteFunc(f.kept, func(file folderFile) bool {
		return top.owns(levelsOf(file.Name)) && (!file.placed || len(file.data) > len(top.data))
	})
}

// leaveOutInternal drops the databases in which a server records its own work, unless there is nothing else.
func (f *folder) leaveOutInternal() {
	internal := func(file folderFile) bool {
		return slices.Contains([]string{"root.__system", "root.__audit", "__audit"}, file.database)
	}
	if others := slices.DeleteFunc(slices.Clone(f.kept), internal); len(others) > 0 && len(others) < len(f.kept) {
		f.note("The server's own databases, such as its audit log, are left out.")
		f.kept = others
	}
}

// leaveOutUnfinished drops the files that the server has yet to flush into.
func (f *folder) leaveOutUnfinished() error {
	var unfinished []string
	f.kept = slices.DeleteFunc(f.kept, func(file folderFile) bool {
		if f.files[file.Name+resourceExtension].At != nil {
			return false
		}
		isOpen := file.Size <= int64(len(tsfile.Magic)+1)
		if !isOpen && file.placed {
			_, err := tsfile.Open(file.At, file.Size)
			isOpen = errors.Is(err, tsfile.ErrUnfinished)
		}
		if isOpen {
			unfinished = append(unfinished, file.Name)
		}
		return isOpen
	})
	switch {
	case len(f.kept) == 0:
		return &table.Problem{
			Kind: table.BadData, File: unfinished[0], Message: "the TsFile is empty or unfinished, as it is until IoTDB flushes its rows",
			Remedy: "run FLUSH on the server, and copy it again",
		}
	case len(unfinished) > 0:
		f.note("Rows are missing: the server has not flushed %s, such as %s. Run FLUSH, and read the folder again.", counted(len(unfinished), "TsFile"), unfinished[0])
	}
	return nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// layers puts the files in the order in which the server lets one overwrite another.
func (f *folder) layers() (layers []tsfile.Layer, err error) {
	slices.SortStableFunc(f.kept, func(a, b folderFile) int {
		switch {
		case a.late == b.late:
			return cmp.Or(cmp.Compare(a.version, b.version), cmp.Compare(a.written, b.written), strings.Compare(a.Name, b.Name))
		case a.late:
			return 1
		}
		return -1
	})
	for _, file := range f.kept {
		layer := tsfile.Layer{File: file.At, Size: file.Size, Database: file.database, Written: file.written}
		if len(f.kept) > 1 {
			layer.Name = file.Name
		}
		old, err := f.deletions(file.Name+modsExtension, tsfile.ParseMods)
		if err != nil {
			return nil, err
		}
		if layer.Deletions, err = f.deletions(file.Name+mods2Extension, tsfile.ParseMods2); err != nil {
			return nil, err
		}
		layer.Deletions = append(layer.Deletions, old...)
		layers = append(layers, layer)
	}
	return layers, nil
}

func (f *folder) deletions(path string, parse func([]byte) ([]tsfile.Deletion, error)) ([]tsfile.Deletion, error) {
	file, exists := f.files[path]
	if !exists {
		return nil, nil
	}
	data, err := io.ReadAll(io.NewSectionReader(file.At, 0, file.Size))
	var deletions []tsfile.Deletion
	if err == nil {
		deletions, err = parse(data)
	}
	if err != nil {
		problem := readProblem(err)
		problem.File = path
		return nil, problem
	}
	return deletions, nil
}

func (f *folder) sumUp(layers []tsfile.Layer) {
	deletions := 0
	for _, layer := range layers {
		deletions += len(layer.Deletions)
	}
	switch {
	case f.kept[0].named:
		f.note("Read as IoTDB would answer from %s and %s. Only its whole data folder has every overwrite, and even that does not hold attributes, "+
			"views, TTL, or rows and changes to columns that are not yet flushed.", counted(len(layers), "TsFile"), counted(deletions, "deletion"))
	case deletions > 0:
		f.note("The file is read with the %s beside it.", counted(deletions, "deletion"))
	}
}
