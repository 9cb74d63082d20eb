package table

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// readFolder makes a row of each file below root, in order of name.
func readFolder(root string, o Options) (*Table, error) {
	empty := func() *Table {
		return &Table{Path: root, Columns: []string{"id", "label", "text"}, Cells: make([][]string, 3)}
	}
	t := empty()
	var size int64
	err := fs.WalkDir(os.DirFS(root), ".", func(id string, entry fs.DirEntry, err error) error {
		file := filepath.Join(root, filepath.FromSlash(id))
		switch {
		case err != nil:
			return fileError(file, err)
		case id != "." && isHidden(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
			return nil
		case IsTable(id):
			return fmt.Errorf("%s: in a folder each file is one document of plain text; move this file out, or give tables by their own names", file)
		}
		if o.fills(size, t.Len()) {
			if !o.each(t) {
				return errStopped
			}
			t, size = empty(), 0
		}
		text, err := ReadText(file, o.Encoding)
		if err != nil {
			return err
		}
		if size += int64(len(text)); size > maxBytes {
			return tooLarge(root)
		}
		subfolder, _ := path.Split(id)
		for c, cell := range []string{id, strings.TrimSuffix(subfolder, "/"), strings.ReplaceAll(text, "\r\n", "\n")} {
			t.Cells[c] = append(t.Cells[c], cell)
		}
		t.files = append(t.files, file)
		t.lines = append(t.lines, 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// isHidden reports whether a file is one that a system or an editor leaves behind.
func isHidden(name string) bool {
	litter := []string{"thumbs.db", "desktop.ini", "__macosx", "icon\r"}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		slices.Contains(litter, strings.ToLower(name))
}
