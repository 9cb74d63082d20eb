package cnn

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/lexicon"
)

// A shape is all of a network but its weights.
type shape struct {
	Widths   []int            `json:"widths"`
	Filters  int              `json:"filters"`
	Dropout  float64          `json:"dropout"`
	Emphasis bool             `json:"emphasis"`
	Votes    bool             `json:"votes"`
	Lexicon  *lexicon.Lexicon `json:"lexicon"`
}

// A network is words → filters → the best window of each → ReLU → classes.
type network struct {
	shape
	layers.Weights
	conv     *layers.Conv
	emphasis emphasis
	bag      bag
	output   *layers.Dense

	pack    func()    // readies the weights, the first time
	open    func()    // readies the cache too
	nothing []float32 // the projection of a margin
	cache   cache
}

func newNetwork(s shape, classes int) *network {
	n := &network{shape: s}
	n.conv = layers.NewConv(&n.Weights, "filters", s.Lexicon.Declare(&n.Weights), s.Widths, s.Filters, 0)
	n.output = layers.NewDense(&n.Weights, "output", n.conv.Features(), classes)
	if s.Emphasis {
		n.emphasis = newEmphasis(&n.Weights, s.Lexicon.Trained)
	}
	if s.Votes {
		n.bag = newBag(&n.Weights, s.Lexicon.Trained, classes)
	}
	n.pack = sync.OnceFunc(func() {
		n.conv.Taps.Pack()
		n.output.Pack()
		n.nothing = make([]float32, n.conv.ProjectionSize())
	})
	n.open = sync.OnceFunc(n.openCache)
	return n
}

// Export implements [neural.Portable].
func (n *network) Export() neural.Parts { return n.Lexicon.Export(n.shape, &n.Weights) }

func restore(p neural.Parts, classes int) (neural.Network, error) {
	var s shape
	if err := errors.Join(json.Unmarshal(p.Description, &s), s.check(), s.Lexicon.Restore(p)); err != nil {
		return nil, err
	}
	n := newNetwork(s, classes)
	return n, n.Import(p.Tensors)
}
