package cnn

import (
	"sync"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/lexicon"
)

// cacheBytes limits the projections that a network keeps.
const cacheBytes = 128 << 20

// A cache keeps the projections of the first words that a network meets, which are mostly the common
// ones. With them, a text costs only additions.
type cache struct {
	sync.RWMutex
	rows [][]float32 // by symbol
	room int         // for so many more
}

// reserve reports whether there is room for n more projections, and takes it if so.
func (c *cache) reserve(n int) bool {
	c.Lock()
	defer c.Unlock()
	if n > c.room {
		return false
	}
	c.room -= n
	return true
}

// A reader is a network at work on one corpus.
type reader struct {
	*network
	tokens  []corpus.Word
	symbols []int32 // by word
	threads int

	rows     [][]float32   // by word: its projection, if that is at hand
	borrowed []corpus.Word // those whose projections are in spare
	spare    kernel.Matrix
	workers  []worker
	logits   []float32
}

// openCache starts the cache with the one symbol that words share, so that the missing words' symbols are distinct.
func (n *network) openCache() {
	n.pack()
	team := parallel.NewTeam(1)
	defer team.Close()
	var unknown kernel.Matrix
	n.conv.Project(team, &unknown, []int32{lexicon.Unknown})
	n.cache.rows, n.cache.room = make([][]float32, len(n.Lexicon.Words)), cacheBytes/(4*unknown.Stride)
	n.cache.rows[lexicon.Unknown] = unknown.Row(0)
}

// Reader implements [neural.Network].
func (n *network) Reader(docs *corpus.Corpus, threads int) neural.Reader {
	n.open()
	r := &reader{network: n, tokens: docs.Tokens(), symbols: n.Lexicon.Symbols(docs), threads: threads, rows: make([][]float32, len(docs.Words()))}
	return r.read
}

func (r *reader) read(spans []neural.Span) []float32 {
	const textsAtOnce = 24
	blocks, classes := (len(spans)+textsAtOnce-1)/textsAtOnce, r.output.W.Rows
	team := layers.TeamFor(len(spans), r.threads)
	defer team.Close()
	r.project(team, spans)
	r.workers, r.logits = layers.ByWorker(r.workers, team), layers.Resized(r.logits, len(spans)*classes)
	team.Each(blocks, func(id, block int) {
		w, first := &r.workers[id], block*textsAtOnce
		texts := spans[first:min(first+textsAtOnce, len(spans))]
		w.begin(r.network, r.logits[first*classes:][:len(texts)*classes])
		for i, s := range texts {
			w.take(r.network, i, r.tokens[s.Start:s.End], r.symbols, r.rows)
		}
		w.end(r.network)
	})
	return r.logits
}

// project puts the projection of each word of the spans at hand.
func (r *reader) project(team *parallel.Team, spans []neural.Span) {
	missing, symbols := r.lookUp(spans)
	if len(missing) == 0 {
		return
	}
	keep, table := r.cache.reserve(len(missing)), &r.spare
	if keep {
		table = new(kernel.Matrix)
	}
	r.conv.Project(team, table, symbols)
	for i, word := range missing {
		r.rows[word] = table.Row(i)
	}
	if !keep {
		r.borrowed = missing
		return
	}
	r.cache.Lock()
	defer r.cache.Unlock()
	for i, symbol := range symbols {
		r.cache.rows[symbol] = table.Row(i)
	}
}

// lookUp takes what the cache has, and returns the words that are left, and their symbols.
func (r *reader) lookUp(spans []neural.Span) (missing []corpus.Word, symbols []int32) {
	r.cache.RLock()
	defer r.cache.RUnlock()
	find := func() {
		missing = missing[:0]
		for _, s := range spans {
			for _, word := range r.tokens[s.Start:s.End] {
				if r.rows[word] != nil {
					continue
				}
				if r.rows[word] = r.cache.rows[r.symbols[word]]; r.rows[word] == nil {
					r.rows[word], missing = []float32{}, append(missing, word)
				}
			}
		}
	}
	if find(); len(missing) > 0 && len(r.borrowed) > 0 { // the spare rows may be overwritten
		for _, word := range append(r.borrowed, missing...) {
			r.rows[word] = nil
		}
		r.borrowed = nil
		find()
	}
	for _, word := range missing {
		symbols = append(symbols, r.symbols[word])
	}
	return missing, symbols
}
