package blstm

import (
	"encoding/json"
	"errors"
	"math"
	"sync"

	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/lexicon"
)

// The sizes that no setting changes.
const (
	caseDim, letterDim = 5, 25
	letterWidth        = 3
)

// A shape is all of a network but its weights.
type shape struct {
	Units   int              `json:"units"`
	Filters int              `json:"filters"`
	Dropout float64          `json:"dropout"`
	Letters alphabet         `json:"letters"`
	Lexicon *lexicon.Lexicon `json:"lexicon"`
}

// A network is tokens → an LSTM each way → tags. A token is the vector of its letter case, that of its
// word, and the best window of each filter over its letters.
type network struct {
	shape
	layers.Weights
	cases, words *layers.Embedding
	spelling     *layers.Conv
	lstm         *layers.LSTM
	output       *layers.Dense

	pack func() // readies the weights, the first time
}

func newNetwork(s shape, tags int) *network {
	n := &network{shape: s}
	n.cases, n.words = &layers.Embedding{Tensor: n.Declare("cases", letterCases, caseDim)}, s.Lexicon.Declare(&n.Weights)
	letters := &layers.Embedding{Tensor: n.Declare("letters", s.Letters.symbols(), letterDim)}
	n.spelling = layers.NewConv(&n.Weights, "spelling", letters, []int{letterWidth}, s.Filters, -math.MaxFloat32)
	n.lstm = layers.NewLSTM(&n.Weights, "lstm", n.inputs(), s.Units)
	n.output = layers.NewDense(&n.Weights, "output", 2*s.Units, tags)
	n.pack = sync.OnceFunc(func() {
		n.spelling.Taps.Pack()
		n.lstm.Pack()
		n.output.Pack()
	})
	return n
}

func (n *network) inputs() int { return caseDim + n.words.Cols + n.Filters }

// compose writes a token's input.
func (n *network) compose(input []float32, letterCase, word int32, spelling []float32) {
	n.cases.Copy(input, letterCase)
	n.words.Copy(input[caseDim:], word)
	copy(input[caseDim+n.words.Cols:], spelling)
}

// Export implements [neural.Portable].
func (n *network) Export() neural.Parts { return n.Lexicon.Export(n.shape, &n.Weights) }

func restore(p neural.Parts, tags int) (neural.Network, error) {
	var s shape
	if err := errors.Join(json.Unmarshal(p.Description, &s), s.check(), s.Lexicon.Restore(p)); err != nil {
		return nil, err
	}
	n := newNetwork(s, tags)
	return n, n.Import(p.Tensors)
}
