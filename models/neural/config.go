package neural

import (
	"fmt"
	"math"

	"github.com/regbayes/regbayes/corpus"
)

// Config sets up the training of any student. The zero value works.
type Config struct {
	// Dev holds the labelled data that chooses the best epoch. By default a tenth is held out.
	Dev *corpus.Corpus
	// Unlabeled holds more data, which the rules alone teach. Any labels in it are ignored.
	Unlabeled *corpus.Corpus
	// Classes names a classifier's classes, in order. By default they are the labels or, without
	// any, those that the rules name.
	Classes []string

	// Epochs is the most passes over the data. The default is 25 for a classifier, and for a tagger
	// from 40 on small data down to 6 on large.
	Epochs   int
	Patience int // stop after so many epochs without a better dev score; default 3, and more on small data
	Batch    int // default 50 documents or 10 sentences, and fewer on small data
	// Imitation is π₀, the largest part of the loss that is the teacher's. The default is 1 for a
	// classifier and 0.9 for a tagger. At 0 the rules play no part in training.
	Imitation *float64
	// Published trains as Hu et al. did: every epoch, batches of a fixed size, no averaging of the
	// weights, and the student's own answers in the teacher of unlabelled data.
	Published bool

	Seed uint64 // the command line's default is 1
	// Threads, by default all, train the network; the model does not depend on them. Rules may use every
	// core. To bound them too, set [runtime.GOMAXPROCS].
	Threads int

	// Checkpoint names a file that is rewritten after each epoch.
	Checkpoint string
	// Resume names a checkpoint to go on from. The model is the same as after an unbroken fit.
	Resume string
	// Progress, if set, is called after each batch and each epoch, on the goroutine that called Fit.
	Progress func(Progress)
}

// Progress tells how far a fit has come.
type Progress struct {
	Epoch, Epochs  int // the present one, from 1, and the last unless the dev score improves
	Batch, Batches int // done in this epoch, and in all
	Loss           float64
	Ended          *Epoch // set once the epoch has been scored
	Weak           bool   // as [Training.Weak]: the dev score is agreement with the rules
}

// An Epoch is one point of the learning curves. A dev score is accuracy, or F1 on spans.
type Epoch struct {
	Loss      float64 `json:"loss"`      // for each labelled or taught document or token
	Imitation float64 `json:"imitation"` // π at its end
	Student   float64 `json:"student"`
	Teacher   float64 `json:"teacher"`
	DevLoss   float64 `json:"dev_loss"` // the teacher's cross-entropy
	Kept      bool    `json:"kept"`     // it took the place of the one kept so far
}

// A recipe holds the defaults that differ between tasks.
type recipe struct {
	// The default is as many epochs as fit in so many steps, within two bounds.
	steps, leastEpochs, mostEpochs int

	batch     int
	imitation float64 // π₀
	decay     float64 // α in π(t) = min(π₀, 1 − αᵗ)
}

// withDefaults fills in the settings for so many documents or sentences.
func (c Config) withDefaults(r recipe, units int) Config {
	// The schedule of π counts epochs, and Adadelta needs some hundreds of steps to get going.
	const leastSteps, leastBatch, patientSteps, leastPatience = 40, 4, 400, 3
	if c.Batch == 0 {
		if c.Batch = r.batch; !c.Published {
			c.Batch = min(max(units/leastSteps, leastBatch), r.batch)
		}
	}
	if c.Epochs == 0 {
		if c.Epochs = r.mostEpochs; !c.Published {
			c.Epochs = min(max(r.steps*min(c.Batch, units)/units, r.leastEpochs), r.mostEpochs)
		}
	}
	if c.Patience == 0 {
		if c.Patience = max(leastPatience, patientSteps*min(c.Batch, units)/units); c.Published {
			c.Patience = c.Epochs
		}
	}
	c.Batch, c.Patience = min(c.Batch, math.MaxInt32), min(c.Patience, math.MaxInt32) // so that no sum overflows
	if c.Imitation == nil {
		c.Imitation = &r.imitation
	}
	return c
}

func (c Config) check() error {
	if min(c.Epochs, c.Patience, c.Batch, c.Threads) < 0 {
		return fmt.Errorf("epochs (%d), patience (%d), batch (%d) and threads (%d) cannot be negative", c.Epochs, c.Patience, c.Batch, c.Threads)
	}
	if pi := c.Imitation; pi != nil && !(*pi >= 0 && *pi <= 1) {
		return fmt.Errorf("imitation is %g; it is the teacher's part of the loss, between 0 and 1", *pi)
	}
	return nil
}
