package slda

import "github.com/regbayes/regbayes/models/lda"

// A gaussianTerm is the [lda.Response] of sLDA: the standardised number is N(η·x, noise).
type gaussianTerm struct {
	*response
	head
	sample *sample
	noise  float64
}

// Observe takes a step of EM for η and the noise, then a Newton step towards μ = (y − η·x)/noise, which
// allows for x moving with μ. Without that, short documents would swing from sweep to sweep.
func (t *gaussianTerm) Observe(x *lda.Mixtures) {
	const leastNoise = 0.01
	if t.sample == nil {
		t.sample = newSample(x, t.response)
		t.head = t.sample.newHead()
	}
	s := t.sample
	if s.load(x); len(s.docs) == 0 {
		return
	}
	t.eta = s.newLeastSquares(t.noise).solve(t.standard)
	squares, misses := squared(t.eta), 0.0
	for i, d := range s.docs {
		score, variance := s.spread(i, t.eta, squares)
		residual, give := t.standard(d)-score, feedback*variance
		t.mu[i] = (residual + give*t.mu[i]) / (t.noise + give)
		misses += residual*residual + variance
	}
	t.noise = max(misses/float64(len(s.docs)), leastNoise)
}

func (t *gaussianTerm) Tilt(d int, logs []float64) { t.sample.tilt(d, logs, t.head) }
