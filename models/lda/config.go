package lda

import (
	"cmp"
	"fmt"
	"math"
)

// Defaults and limits.
const (
	DefaultTopics = 20
	// MaxTopics keeps a token's even spread over the topics well above the 16 bits it is held in.
	MaxTopics = 2000

	leastPrior, greatestPrior = 1e-4, 1e4
)

// Config sets up a fit. The zero value fits 20 topics on all cores, with learned priors, until converged.
type Config struct {
	Topics int // default DefaultTopics
	Sweeps int // passes over the corpus; default: until converged

	Alpha float64 // the Dirichlet prior on a document's topics, for each topic; default: learned
	Beta  float64 // the Dirichlet prior on a topic's words, for each word; default: learned

	MinDocs   int      // a word must occur in this many documents; default 3, less on a tiny corpus
	StopWords []string // left out, besides the language's

	Seed uint64 // of the random start; the command line's default is 1
	// Threads, by default all, run the sweeps; the model does not depend on them. Rules may use every
	// core. To bound them too, set [runtime.GOMAXPROCS].
	Threads int

	// Response, if set, supervises the topics. Package slda supplies one.
	Response Response

	// NoBaseline skips the rule-free fit from which each rule's Before is measured.
	NoBaseline bool
	// Progress, if set, is called after each sweep, on the goroutine that called Fit.
	Progress func(Progress)

	sample     sampleSize
	keepsPeaks bool
}

// Progress tells how far a fit has come.
type Progress struct {
	Baseline      bool // this is the rule-free fit, which follows the real one
	Sweep, Sweeps int  // done, and expected in all; the latter may grow. A large corpus's batches count as sweeps
}

func (c Config) withDefaults() (Config, error) {
	if c.Topics == 0 {
		c.Topics = DefaultTopics
	}
	if c.Topics < 1 || c.Topics > MaxTopics {
		return c, fmt.Errorf("the number of topics is %d; it must lie between 1 and %d", c.Topics, MaxTopics)
	}
	c.sample = cmp.Or(c.sample, sampleFor(c.Topics))
	if c.Sweeps < 0 || c.MinDocs < 0 || c.Threads < 0 {
		return c, fmt.Errorf("sweeps (%d), min-docs (%d) and threads (%d) cannot be negative", c.Sweeps, c.MinDocs, c.Threads)
	}
	for i, prior := range []float64{c.Alpha, c.Beta} {
		if prior != 0 && (math.IsNaN(prior) || prior < leastPrior || prior > greatestPrior) {
			return c, fmt.Errorf("%s is %g; it must lie between %g and %g", []string{"alpha", "beta"}[i], prior, leastPrior, greatestPrior)
		}
	}
	return c, nil
}
