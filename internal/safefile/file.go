// Package safefile writes files and folders whole or not at all.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write fills a hidden file beside path, then renames it into place.
func Write(path string, fill func(io.Writer) error) error {
	path = resolve(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is not an ordinary file; choose another name", path)
	}
	draft := hiddenIn(filepath.Dir(path))
	err := create(draft, path, fill)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to report
	}
	return describe(path, err)
}

// create fills a draft, with the permissions of the file that it will replace: what was private stays so.
func create(draft, replaced string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(replaced); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to set
	}
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err = fill(buffer); err == nil {
		err = buffer.Flush()
	}
	return errors.Join(err, file.Close())
}

// resolve follows links, so that a rename replaces what a link points to and not the link.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// hiddenIn returns an unused name in a folder. A rename is atomic only within one file system.
func hiddenIn(folder string) string { return filepath.Join(folder, ".regbayes-"+rand.Text()[:10]) }

// describe names the path that the user gave in place of the hidden one.
func describe(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot be written (%w); choose another place", path, cause.Err)
	}
	return err
}
