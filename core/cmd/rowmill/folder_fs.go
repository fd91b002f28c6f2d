package main

import (
	"os"
	"path/filepath"

	"github.com/hack-pad/hackpadfs"
	hackos "github.com/hack-pad/hackpadfs/os"
)

// folderFS returns the file system of a folder.
func folderFS(folder string) hackpadfs.FS {
	absolute, _ := filepath.Abs(folder)
	if volume, err := hackos.NewFS().SubVolume(filepath.VolumeName(absolute)); err == nil {
		inVolume, _ := volume.(*hackos.FS).FromOSPath(absolute)
		if fsys, err := hackpadfs.Sub(volume, inVolume); err == nil {
			return fsys
		}
	}
	return rawFolder(folder)
}

// rawFolder is a folder that hackpadfs refuses, since its path is not UTF-8.
type rawFolder string

func (f rawFolder) Open(name string) (hackpadfs.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (f rawFolder) OpenFile(name string, flag int, perm hackpadfs.FileMode) (hackpadfs.File, error) {
	return os.OpenFile(filepath.Join(string(f), name), flag, perm)
}
