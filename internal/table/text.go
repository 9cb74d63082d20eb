package table

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns a file's text, gunzipped if need be. A byte-order mark decides the encoding;
// without one it is the named encoding, UTF-8 by default.
func ReadText(path, encoding string) (string, error) {
	encoding = cmp.Or(encoding, "utf-8")
	charset, err := htmlindex.Get(encoding)
	if err != nil {
		return "", fmt.Errorf("--encoding %q is unknown; common ones are utf-8, windows-1252, latin1, utf-16le, macintosh, shift_jis and gbk", encoding)
	}
	// A decoder writes U+FFFD for bad bytes. UTF-8 goes through none, as it may hold a real U+FFFD.
	decoder, invalid := transform.Transformer(transform.Nop), firstInvalidUTF8
	if charset != unicode.UTF8 {
		decoder = charset.NewDecoder()
		invalid = func(text string) int { return strings.Index(text, "\uFFFD") }
	}

	text, err := decodeFile(path, unicode.BOMOverride(decoder))
	if err != nil {
		return "", err
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", fmt.Errorf("%s:%d: holds a zero byte, so it is not plain text; save it as UTF-8 text, or pass --encoding utf-16le if it is UTF-16", path, lineAt(text, at))
	}
	if at := invalid(text); at >= 0 {
		return "", fmt.Errorf("%s:%d: is not valid %s; name the file's encoding, such as --encoding windows-1252", path, lineAt(text, at), strings.ToUpper(encoding))
	}
	return text, nil
}

func decodeFile(path string, decoder transform.Transformer) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fileError(path, err)
	}
	defer file.Close() //nolint:errcheck // only read

	source, size, err := unpack(file)
	if err != nil {
		return "", fileError(path, err)
	}
	_, packed := source.(*gzip.Reader)
	if size > maxBytes {
		if packed {
			return "", fmt.Errorf("%s: the gzip data is cut short, or unpacks to more than the limit of 2 GiB", path)
		}
		return "", tooLarge(path)
	}
	var text strings.Builder
	text.Grow(int(size))
	n, err := io.Copy(&text, io.LimitReader(transform.NewReader(source, decoder), maxBytes+1))
	if err != nil {
		if packed {
			err = fmt.Errorf("the gzip data is damaged or cut short (%w)", err)
		}
		return "", fileError(path, err)
	}
	if n > maxBytes {
		return "", tooLarge(path)
	}
	return text.String(), nil
}

// unpack returns a file's content, gunzipped if need be, and its likely size.
func unpack(file *os.File) (io.Reader, int64, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	source := bufio.NewReader(file)
	if magic, _ := source.Peek(2); string(magic) != "\x1f\x8b" {
		return source, info.Size(), nil
	}
	// A gzip file ends with its unpacked size. One that is cut short ends with noise, which
	// may be more than deflate could achieve.
	const bestRatio = 1032
	var trailer [4]byte
	var size int64
	if _, err := file.ReadAt(trailer[:], info.Size()-4); err == nil {
		size = int64(binary.LittleEndian.Uint32(trailer[:]))
	}
	if size > bestRatio*info.Size() {
		size = 0
	}
	unpacked, err := gzip.NewReader(source)
	return unpacked, size, err
}

func firstInvalidUTF8(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return -1
}

// lineAt returns the line that holds the byte at offset.
func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
