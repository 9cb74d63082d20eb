package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// ReadText returns a file's text, unpacked if need be. A byte-order mark decides the encoding;
// without one it is the named encoding, UTF-8 by default.
func ReadText(path, encoding string) (string, error) {
	s, err := Open(path)
	if err != nil {
		return "", err
	}
	defer s.Close()
	return s.text(encoding)
}

func (s *Source) text(encoding string) (string, error) {
	r, err := s.textReader(encoding)
	if err != nil {
		return "", err
	}
	if s.size > maxBytes {
		return "", tooLarge(s.Name)
	}
	text, err := r.readOnto("", math.MaxInt)
	if err != nil {
		return "", err
	}
	return text, r.validate(text)
}

// A textReader decodes a source.
type textReader struct {
	*Source
	decoded  io.Reader
	encoding string
	invalid  func(text string) int // the first bad byte, or −1
	ended    bool
	dropped  int // lines that were read, and that the caller's text no longer holds
}

func (s *Source) textReader(encoding string) (*textReader, error) {
	r := &textReader{Source: s, encoding: cmp.Or(encoding, "utf-8"), invalid: firstInvalidUTF8}
	charset, err := htmlindex.Get(r.encoding)
	if err != nil {
		return nil, fmt.Errorf("--encoding %q is unknown; common ones are utf-8, windows-1252, latin1, utf-16le, macintosh, shift_jis and gbk", encoding)
	}
	// A decoder writes U+FFFD for bad bytes. UTF-8 goes through none, as it may hold a real U+FFFD.
	decoder := transform.Transformer(transform.Nop)
	if charset != unicode.UTF8 {
		decoder = charset.NewDecoder()
		r.invalid = func(text string) int { return strings.Index(text, "\uFFFD") }
	}
	r.decoded = transform.NewReader(bufio.NewReaderSize(s, 1<<16), unicode.BOMOverride(decoder))
	return r, nil
}

func (r *textReader) place(text string, offset int) string {
	return fmt.Sprintf("%s:%d", r.Name, r.dropped+lineAt(text, offset))
}

func (r *textReader) validate(text string) error {
	if at := r.invalid(text); at >= 0 {
		return fmt.Errorf("%s: is not valid %s; name the file's encoding, such as --encoding windows-1252", r.place(text, at), strings.ToUpper(r.encoding))
	}
	return nil
}

// readOnto adds to a text until it has enough bytes or the source ends. It stops early at a zero byte or
// at a line that is too long, as the file is then no text.
func (r *textReader) readOnto(earlier string, enough int) (string, error) {
	if r.ended || len(earlier) >= enough {
		return earlier, nil
	}
	piece, lineStart := make([]byte, min(4096, enough)), strings.LastIndexAny(earlier, "\r\n")+1
	text := kernel.Large[byte](int(min(int64(min(enough, maxBytes))+int64(len(piece)), r.size)))
	if r.unpacker == nil { // a packed file may lie about its size
		claim(text)
	}
	text = append(text[:0], earlier...)
	sofar := func() string { return unsafe.String(unsafe.SliceData(text), len(text)) } // text only grows
	for !r.ended && len(text) < enough {
		n, err := r.decoded.Read(piece)
		start := len(text)
		text = append(text, piece[:n]...)
		if end := max(bytes.IndexByte(piece[:n], '\n'), bytes.IndexByte(piece[:n], '\r')); end >= 0 {
			lineStart = start + end + 1 // of some line in this piece, which is near enough
		}
		switch zero := bytes.IndexByte(piece[:n], 0); {
		case zero >= 0:
			return "", fmt.Errorf("%s: holds a zero byte, so it is not plain text; save it as UTF-8 text, or pass --encoding utf-16le if it is UTF-16", r.place(sofar(), start+zero))
		case len(text) > maxBytes:
			return "", tooLarge(r.Name)
		case len(text)-lineStart > maxLineBytes && !strings.HasPrefix(sofar(), "[{"): // a JSON array's rows share a line
			return "", fmt.Errorf("%s: the line is longer than %d MiB, which is the limit; split it into documents", r.place(sofar(), start), maxLineBytes>>20)
		case errors.Is(err, io.EOF):
			r.ended = true
		case err != nil:
			return "", fileError(r.Name, err)
		}
	}
	return sofar(), nil
}

// claim has all cores fault memory in, which can take longer than reading into it.
func claim(memory []byte) {
	const page, block = 4 << 10, 8 << 20
	parallel.For(len(memory), block, func(start, end int) {
		for i := start; i < end; i += page {
			memory[i] = 0
		}
	})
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
