package table

import "fmt"

// The limits turn a wrong or damaged file into a message before it exhausts memory.
const (
	maxBytes     = 1<<31 - 1 // of one file or folder, unpacked
	maxLineBytes = 64 << 20
	maxColumns   = 100_000
	maxCells     = 200_000_000

	// Real tables pack 3 to 30 times. A small file may pack better.
	maxRatio    = 200
	smallBytes  = 64 << 20
	bytesInCell = 4 // the least that a cell counts as, where a format can leave it out
)

var errBomb = fmt.Errorf("unpacks to more than %d MiB and %d times its size, which is the limit; if it is real data, save it as plain CSV or text", smallBytes>>20, maxRatio)

func isBomb(packed, unpacked int64) bool { return unpacked > max(smallBytes, maxRatio*packed) }

// checkUnpacked takes the bytes in a file, those that they unpack to, and those of them that are held at once.
func checkUnpacked(path string, packed, unpacked, held int64) error {
	if isBomb(packed, unpacked) {
		return fileError(path, errBomb)
	}
	if held > maxBytes {
		return tooLarge(path)
	}
	return nil
}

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
