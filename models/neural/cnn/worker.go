package cnn

import (
	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
)

// A worker runs a network without dropout, on texts whose words have been projected.
type worker struct {
	words       []int32
	projections [][]float32 // by place: a margin, the words and a margin
	scales      []float32
	ballot      ballot

	features, filtered kernel.Matrix // by text
	logits             []float32     // the same, without padding
}

// begin starts on so many texts, whose logits are to go in dst.
func (w *worker) begin(n *network, dst []float32) {
	w.features.Resize(len(dst)/n.output.W.Rows, n.conv.Features())
	w.logits = dst
	clear(dst)
}

// take finds the features and the votes of the i-th text. Symbols and projections are by word.
func (w *worker) take(n *network, i int, tokens []corpus.Word, symbols []int32, projections [][]float32) {
	margin := n.conv.Margin
	places := len(tokens) + 2*margin
	w.words, w.projections, w.scales = layers.Resized(w.words, len(tokens)), layers.Resized(w.projections, places), layers.Resized(w.scales, places)
	for t := range margin {
		w.projections[t], w.projections[places-1-t] = n.nothing, n.nothing
	}
	for t, word := range tokens {
		w.words[t], w.projections[margin+t] = symbols[word], projections[word]
	}
	n.emphasis.forward(w.scales, w.words)
	features := w.features.Row(i)
	n.conv.Pool(features, nil, w.projections, w.scales)
	n.bag.add(w.logits[i*n.output.W.Rows:], &w.ballot, w.words)
}

// end completes the logits.
func (w *worker) end(n *network) {
	n.output.Apply(&w.filtered, w.features)
	for i := range w.filtered.Rows {
		for k, logit := range w.filtered.Row(i) {
			w.logits[i*w.filtered.Cols+k] += logit
		}
	}
}
