package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Name returns what a message calls one or more paths.
func Name(paths ...string) string {
	names := slices.Clone(paths)
	if i := slices.Index(names, Stdin); i >= 0 {
		names[i] = "stdin"
	}
	return strings.Join(names, ", ")
}

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	pzstdMark = "\x50\x2a\x4d\x18" // the skippable frame with which pzstd starts

	zipMagic       = "PK\x03\x04"
	oldOfficeMagic = "\xd0\xcf\x11\xe0"
	parquetMagic   = "PAR1\x15" // and the first byte of a page or the footer, which no text has
)

// A Source is the content of a file or of standard input, unpacked if it is gzip or zstd.
type Source struct {
	*bufio.Reader
	Name string // for messages

	sheet    string // that the path names, in a workbook
	file     *os.File
	unpacker io.Closer // nil unless the file is packed
	size     int64     // the likely size of the content, or 0
}

var stdinTaken atomic.Pointer[os.File]

// Open opens a file, or [Stdin]. Its first bytes, not its name, say whether it is packed.
func Open(path string) (s *Source, err error) {
	if path == Stdin {
		if stdinTaken.Swap(os.Stdin) == os.Stdin {
			return nil, errors.New("standard input (-) can be read only once; give the other input as a file")
		}
		s = &Source{Name: Name(path), file: os.Stdin}
	} else {
		s = &Source{}
		s.Name, s.sheet = cutSheet(path)
		if s.file, err = os.Open(s.Name); err != nil {
			return nil, fileError(s.Name, err)
		}
	}
	if err := s.unpack(); err != nil {
		s.Close()
		return nil, fileError(s.Name, err)
	}
	return s, nil
}

// Stat describes the file that [Read] would read for a path.
func Stat(path string) (fs.FileInfo, error) {
	if path == Stdin {
		return os.Stdin.Stat()
	}
	file, _ := cutSheet(path)
	return os.Stat(file)
}

// Close releases the file. It was only read, so no error matters.
func (s *Source) Close() {
	if s.unpacker != nil {
		_ = s.unpacker.Close()
	}
	if s.file != os.Stdin {
		_ = s.file.Close()
	}
}

// atRandom returns the content, for a format that is read from its end. That of a pipe or a packed file is held in memory.
func (s *Source) atRandom() (*io.SectionReader, error) {
	if info, err := s.file.Stat(); err == nil && info.Mode().IsRegular() && s.unpacker == nil && s.file != os.Stdin {
		return io.NewSectionReader(s.file, 0, info.Size()), nil
	}
	if s.size > maxBytes {
		return nil, tooLarge(s.Name)
	}
	content := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(s, maxBytes+1)); err != nil {
		return nil, fileError(s.Name, err)
	}
	if content.Len() > maxBytes {
		return nil, tooLarge(s.Name)
	}
	return io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, int64(content.Len())), nil
}

func (s *Source) startsWith(magic string) bool {
	start, _ := s.Peek(len(magic)) // a failed read fails again
	return string(start) == magic
}

func (s *Source) unpack() error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	packed := &countingReader{Reader: s.file}
	s.Reader, s.size = bufio.NewReader(packed), info.Size()
	u := &unpacking{packed: packed}
	var unpacker io.ReadCloser
	switch {
	case s.startsWith(gzipMagic):
		u.method, s.size = "gzip", gzipSize(s.file, s.size)
		unpacker, err = gzip.NewReader(s.Reader)
	case s.startsWith(zstdMagic) || s.startsWith(pzstdMark):
		u.method, s.size = "zstd", zstdSize(s.Reader, s.size)
		unpacker, err = newZstdReader(s.Reader)
	default:
		return nil
	}
	if err != nil {
		return u.damaged(err)
	}
	u.unpacker = unpacker
	s.Reader, s.unpacker = bufio.NewReader(u), unpacker
	return nil
}

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	const longestWindow = 1 << 31 // of zstd --long=31
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(longestWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// gzipSize reads the size with which a gzip file ends.
func gzipSize(file *os.File, packed int64) int64 {
	var trailer [4]byte
	if _, err := file.ReadAt(trailer[:], packed-4); err != nil {
		return 0
	}
	return plausible(packed, uint64(binary.LittleEndian.Uint32(trailer[:])))
}

// zstdSize reads the size with which a zstd file may start.
func zstdSize(r *bufio.Reader, packed int64) int64 {
	var header zstd.Header
	if start, _ := r.Peek(zstd.HeaderMaxSize); header.Decode(start) != nil {
		return 0
	}
	return plausible(packed, header.FrameContentSize)
}

// plausible discards a stated size that may be noise, as it is in a file that is cut short.
func plausible(packed int64, stated uint64) int64 {
	if stated > uint64(maxRatio*packed) {
		return 0
	}
	return int64(stated)
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

// unpacking stops at a bomb, and names the cause of a failure.
type unpacking struct {
	unpacker io.Reader
	method   string
	packed   *countingReader
	unpacked int64
}

func (u *unpacking) Read(p []byte) (int, error) {
	n, err := u.unpacker.Read(p)
	if u.unpacked += int64(n); isBomb(u.packed.count, u.unpacked) {
		return n, errBomb
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.damaged(err)
	}
	return n, err
}

func (u *unpacking) damaged(err error) error {
	return fmt.Errorf("the %s data is damaged or cut short (%w)", u.method, err)
}

// Unpacked returns a file's name without the extension of its compression.
func Unpacked(name string) string {
	for _, packing := range []string{".gz", ".gzip", ".zst", ".zstd"} {
		if n := len(name) - len(packing); n >= 0 && strings.EqualFold(name[n:], packing) {
			return name[:n]
		}
	}
	return name
}
