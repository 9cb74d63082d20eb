// Package modelfile reads and writes fitted models as versioned safetensors.
//
// Numbers are tensors. Everything else is JSON, in the metadata under "model" and "rules".
package modelfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/cpu"

	"github.com/regbayes/regbayes/internal/kernel"
)

const (
	// Name is the model's file in the folder that a fit writes.
	Name = "model.safetensors"
	// Version is the format that this release writes. It reads every earlier one.
	Version = 1

	format = "regbayes"
)

// A File is a model's tensors and metadata. The first failure of a Put or Get is kept for Err.
type File struct {
	path     string
	metadata map[string]string
	tensors  map[string]safetensors.TensorView
	err      error
}

// New starts a file for a kind of model, such as "topics".
func New(kind string) *File {
	return &File{
		metadata: map[string]string{"format": format, "version": strconv.Itoa(Version), "kind": kind},
		tensors:  map[string]safetensors.TensorView{},
	}
}

// Path returns the model's file inside a folder, and any other path as it is.
func Path(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, Name)
	}
	return path
}

// Open reads a model of the given kind, from its file or from the folder that holds it.
func Open(path, kind string) (*File, error) {
	path = Path(path)
	unreadable := fmt.Errorf("%s: is cut off, damaged or not a model file; copy it again, or refit the model", path)
	h, err := readHeader(path)
	switch version, _ := strconv.Atoi(h.value("version")); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: there is no model here; give the folder that regbayes fit wrote", path)
	case err != nil:
		return nil, err
	case h.value("format") != format && json.Valid(h):
		return nil, fmt.Errorf("%s: is not a regbayes model; give the folder that regbayes fit wrote", path)
	case h.value("format") != format || version < 1:
		return nil, unreadable
	case version > Version:
		return nil, fmt.Errorf("%s: has format version %d, and this regbayes reads up to %d; upgrade regbayes", path, version, Version)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := decode(data)
	if err != nil {
		return nil, unreadable
	}
	f.path = path
	if f.Check(f.metadata["checksum"] == f.checksum(), "its checksum is wrong"); f.err == nil && f.metadata["kind"] != kind {
		return nil, fmt.Errorf("%s: holds a model of kind %.60q, where %q is needed", path, f.metadata["kind"], kind)
	}
	return f, f.err
}

func decode(data []byte) (*File, error) {
	_, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, err
	}
	f := &File{metadata: header.Metadata(), tensors: map[string]safetensors.TensorView{}}
	tensors, err := safetensors.Deserialize(data)
	for _, t := range tensors.Tensors() {
		f.tensors[t.Name] = t.TensorView
	}
	return f, err
}

// checksum covers the tensors and the metadata, since safetensors notices only a wrong length.
func (f *File) checksum() string {
	sum := crc32.NewIEEE()
	for _, key := range slices.Sorted(maps.Keys(f.metadata)) {
		if key != "checksum" {
			fmt.Fprint(sum, key, f.metadata[key])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		_, _ = sum.Write(f.tensors[name].Data()) // a hash cannot fail
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// Check marks the file as damaged unless ok.
func (f *File) Check(ok bool, fault string) {
	if !ok && f.err == nil {
		f.err = fmt.Errorf("%s: is damaged (%s); copy it again, or refit the model", f.path, fault)
	}
}

// Err returns the first failure.
func (f *File) Err() error { return f.err }

// PutJSON stores a value in the metadata.
func (f *File) PutJSON(key string, value any) {
	data, err := json.Marshal(value)
	f.metadata[key], f.err = string(data), errors.Join(f.err, err)
}

// GetJSON reads what PutJSON stored.
func (f *File) GetJSON(key string, value any) {
	f.Check(json.Unmarshal([]byte(f.metadata[key]), value) == nil, key+" cannot be read")
}

// Number is a type of tensor element.
type Number interface{ float32 | float64 }

func dtype[T Number]() safetensors.DType {
	if binary.Size(T(0)) == 4 {
		return safetensors.F32
	}
	return safetensors.F64
}

func dimensions(shape []int) []uint64 {
	sizes := make([]uint64, len(shape))
	for i, n := range shape {
		sizes[i] = uint64(n)
	}
	return sizes
}

// Put stores a tensor, whose values must not change before Write.
func Put[T Number](f *File, name string, values []T, shape ...int) {
	data, err := littleEndian(values)
	if err == nil {
		f.tensors[name], err = safetensors.NewTensorView(dtype[T](), dimensions(shape), data)
	}
	f.err = errors.Join(f.err, err)
}

// littleEndian returns the values' own memory where it can, since a network's may be hundreds of megabytes.
func littleEndian[T Number](values []T) ([]byte, error) {
	if cpu.IsBigEndian {
		return binary.Append(nil, binary.LittleEndian, values)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), binary.Size(values)), nil
}

// Shapes returns each tensor's shape, by name.
func (f *File) Shapes() map[string][]int {
	shapes := map[string][]int{}
	for name, t := range f.tensors {
		for _, n := range t.Shape() {
			shapes[name] = append(shapes[name], int(n))
		}
	}
	return shapes
}

// Get reads a tensor that must have the given shape. It returns nil after any failure.
func Get[T Number](f *File, name string, shape ...int) []T {
	t, ok := f.tensors[name]
	if f.Check(ok && t.DType() == dtype[T]() && slices.Equal(t.Shape(), dimensions(shape)), name+" has the wrong shape"); f.err != nil {
		return nil
	}
	values := kernel.Large[T](len(t.Data()) / binary.Size(T(0)))
	_, f.err = binary.Decode(t.Data(), binary.LittleEndian, values)
	return values
}

// Write writes the file. The same model always gives the same bytes.
func (f *File) Write(w io.Writer) error {
	if f.err != nil {
		return f.err
	}
	f.metadata["checksum"] = f.checksum()
	const tensorEntries = 1 << 16 // room for the rest of the header
	if text, _ := json.Marshal(f.metadata); len(text) > maxHeader-tensorEntries {
		return fmt.Errorf("the vocabulary, rules and word lists take more than the %d MB that a model file holds; use shorter lists, or raise --min-docs", maxHeader/1_000_000)
	}
	return safetensors.SerializeToWriter(f.tensors, f.metadata, w)
}
