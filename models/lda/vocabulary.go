package lda

import (
	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

// Modelled tells which tokens [Fit] would give a topic under a program's rules: those in its vocabulary.
func Modelled(docs *corpus.Corpus, program *fol.Program, cfg Config) (func(token int) bool, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	t, _, err := chooseVocabulary(docs, program.Listed(), cfg)
	return t.hasTopic, err
}

// DefaultWeight returns the most nats that a grounding of a rule without a weight may be charged.
func DefaultWeight(f *fol.Feature) float64 { return defaultWeight * f.Reach() }
