package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// An Entry is one file of a folder.
type Entry struct {
	Name string
	Fill func(io.Writer) error
}

// Probe finds out now whether files could be made in a folder later, and leaves nothing behind.
func Probe(folder string) error {
	existing := filepath.Clean(folder)
	for missing(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	if info, err := os.Stat(existing); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: is a file, where a folder is needed; choose another name", existing)
	}
	probe := hiddenIn(existing)
	if err := os.Mkdir(probe, 0o777); err != nil {
		return describe(folder, err)
	}
	return os.Remove(probe)
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// WriteFolder fills all the entries in a hidden folder before any takes its place. A new folder
// appears in one step. In an existing one the entries are replaced and other files stay, as do the
// folder's permissions and any shell that stands in it.
func WriteFolder(folder string, entries []Entry) error {
	folder = resolve(folder)
	isNew, home := missing(folder), folder
	if isNew {
		home = filepath.Dir(folder)
	}
	draft := hiddenIn(home)
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return describe(folder, err)
	}
	defer func() { _ = os.RemoveAll(draft) }() // empty or gone, unless a more useful error is on its way

	var group errgroup.Group
	for _, e := range entries {
		group.Go(func() error { return create(filepath.Join(draft, e.Name), filepath.Join(folder, e.Name), e.Fill) })
	}
	if err := group.Wait(); err != nil {
		return describe(folder, err)
	}
	if isNew {
		return os.Rename(draft, folder)
	}
	return replace(draft, folder, entries)
}

// replace moves the old files aside first, so that it can put them back if one is locked, as a
// table that is open in Excel is.
func replace(draft, folder string, entries []Entry) (err error) {
	var moves [][2]string
	move := func(from, to string) {
		if err == nil {
			if err = os.Rename(from, to); err == nil {
				moves = append(moves, [2]string{from, to})
			}
		}
	}
	for _, e := range entries {
		path := filepath.Join(folder, e.Name)
		if info, absent := os.Lstat(path); absent == nil && !info.IsDir() {
			move(path, filepath.Join(draft, "old-"+e.Name))
		}
		move(filepath.Join(draft, e.Name), path)
	}
	for i := len(moves) - 1; i >= 0 && err != nil; i-- {
		err = errors.Join(err, os.Rename(moves[i][1], moves[i][0]))
	}
	return err
}
