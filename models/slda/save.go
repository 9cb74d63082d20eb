package slda

import (
	"io"
	"slices"

	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/models/lda"
)

const fileKind = "supervised-topics"

// description is the part of a model file's response that is not tensors.
type description struct {
	Column  string   `json:"column"`
	Classes []string `json:"classes,omitempty"`
	Effects []Effect `json:"effects"`
}

// Save writes the model to a safetensors file, or into a folder, whole or not at all.
func (m *Model) Save(path string) error { return safefile.Write(modelfile.Path(path), m.Write) }

// Write writes what Save would.
func (m *Model) Write(w io.Writer) error {
	f := modelfile.New(fileKind)
	m.topics.Store(f)
	f.PutJSON("response", description{m.column, m.classes, m.effects})
	modelfile.Put(f, "eta", slices.Concat(m.heads...), len(m.heads), len(m.heads[0]))
	modelfile.Put(f, "means", m.means, len(m.heads))
	return f.Write(w)
}

// IsSaved reports whether a file, or the folder that regbayes fit wrote, holds a supervised model.
func IsSaved(path string) bool { return modelfile.HasKind(path, fileKind) }

// Load reads a model from its file, or from the folder that regbayes fit wrote. It reads no other file.
func Load(path string) (*Model, error) {
	f, err := modelfile.Open(path, fileKind)
	if err != nil {
		return nil, err
	}
	topics, err := lda.Restore(f)
	if err != nil {
		return nil, err
	}
	var d description
	f.GetJSON("response", &d)
	heads, width := max(len(d.Classes), 1), len(topics.Names())
	f.Check(len(d.Effects) == heads*width && (d.Classes == nil || heads > 1), "its sizes are wrong")
	eta, means := modelfile.Get[float64](f, "eta", heads, width), modelfile.Get[float64](f, "means", heads)
	if f.Err() != nil {
		return nil, f.Err()
	}
	return &Model{topics: topics, column: d.Column, classes: d.Classes, heads: slices.Collect(slices.Chunk(eta, width)), means: means, effects: d.Effects}, nil
}
