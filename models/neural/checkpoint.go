package neural

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/safefile"
)

const checkpointKind = "checkpoint"

// A saver writes and reads a trainer's checkpoints. Each epoch draws its own random numbers and
// reviews its own weights, so neither is saved.
type saver struct {
	*trainer
	fingerprint string
}

// A bookmark is the part of a checkpoint that is not tensors.
type bookmark struct {
	Fingerprint string  `json:"fingerprint"`
	History     []Epoch `json:"history"`
	Snapshots   int     `json:"snapshots"`
}

// newSaver sums up all that shapes the fit, but for when it ends. It comes before the first step.
func (t *trainer) newSaver(rules *fol.Rules) saver {
	if t.Checkpoint == "" && t.Resume == "" {
		return saver{trainer: t}
	}
	settings := []any{rules, t.job.outcomes(), t.docs.Forms(), t.Batch, t.Imitation, t.Published, t.Seed}
	for _, name := range rules.Outline().Columns {
		cells, _ := t.docs.Column(name)
		tokenCells, _ := t.docs.TokenColumn(name)
		settings = append(settings, cells, tokenCells)
	}
	if network, ok := t.student.Network(t.best).(Portable); ok {
		settings = append(settings, network.Export().Description)
	}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(settings) // these are plain values, and a hash cannot fail
	for _, numbers := range []any{t.docs.Tokens(), t.starts, t.truth, t.train.units, t.dev.units} {
		_ = binary.Write(sum, binary.LittleEndian, numbers)
	}
	for weights := range slices.Chunk(t.best, 1<<12) { // Write makes a copy
		_ = binary.Write(sum, binary.LittleEndian, weights)
	}
	return saver{t, fmt.Sprintf("%x", sum.Sum(nil))}
}

func (s saver) tensors() map[string][]float32 {
	weights, optimiser := s.student.State()
	return map[string][]float32{"weights": weights, "optimiser": optimiser, "average": s.average, "best": s.best}
}

func (s saver) save() error {
	if s.Checkpoint == "" {
		return nil
	}
	f := modelfile.New(checkpointKind)
	f.PutJSON("model", bookmark{s.fingerprint, s.history, s.snapshots})
	for name, values := range s.tensors() {
		modelfile.Put(f, name, values, len(values))
	}
	return safefile.Write(s.Checkpoint, f.Write)
}

func (s saver) resume() error {
	if s.Resume == "" {
		return nil
	}
	f, err := modelfile.Open(s.Resume, checkpointKind)
	if err != nil {
		return err
	}
	var b bookmark
	if f.GetJSON("model", &b); f.Err() == nil && b.Fingerprint != s.fingerprint {
		return fmt.Errorf("%s: this checkpoint is from other data, rules, vectors or settings; repeat the first command exactly, or leave out --resume to start again", s.Resume)
	}
	if len(b.History) > s.Epochs {
		return fmt.Errorf("%s: this checkpoint has had %d epochs already; raise --epochs, or leave out --resume to start again", s.Resume, len(b.History))
	}
	s.history, s.snapshots = b.History, b.Snapshots
	for name, values := range s.tensors() {
		copy(values, modelfile.Get[float32](f, name, len(values)))
	}
	return f.Err()
}
