package table

import "fmt"

// The limits turn a wrong or damaged file into a message before it exhausts memory.
const (
	maxBytes   = 1<<31 - 1 // of one file or folder, unpacked
	maxColumns = 100_000
	maxCells   = 200_000_000
)

func tooLarge(path string) error {
	return fmt.Errorf("%s: holds more than 2 GiB of text, which is the limit; use a sample", path)
}

func checkShape(path string, rows, columns int) error {
	if columns > maxColumns {
		return fmt.Errorf("%s: has more than %d columns, which is the limit", path, maxColumns)
	}
	if int64(rows)*int64(columns) > maxCells {
		return fmt.Errorf("%s: has more than %d million cells, which is the limit", path, maxCells/1_000_000)
	}
	return nil
}
