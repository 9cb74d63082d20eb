package reweight

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/suggest"
)

// Draws are a sample from a posterior.
type Draws struct {
	// Parameters hold one value for each draw; NaN is a missing one. A sampler's own columns, such as
	// divergent__ and chain, may be among them: rules can use those, and summaries leave them out.
	Parameters []fol.Parameter
	// Weights need not be normalised; nil means equal ones.
	Weights []float64

	place func(draw int) string // "file:line", if they were read from files
}

// bookkeeping matches the columns of Stan's sampler, R's posterior and coda, ArviZ, and a row index.
var bookkeeping = regexp.MustCompile(`(?i)__$|^\.|^(chain|draw|iteration|column 1|unnamed: 0)$`)

// Len returns the number of draws.
func (d Draws) Len() int {
	if len(d.Parameters) == 0 {
		return 0
	}
	return len(d.Parameters[0].Values)
}

// name identifies a draw in a message.
func (d Draws) name(draw int) string {
	if d.place != nil {
		return "the draw at " + d.place(draw)
	}
	return fmt.Sprintf("draw %d", draw+1)
}

// Probabilities checks the draws, and returns their weights normalised.
func (d Draws) Probabilities() ([]float64, error) {
	n := d.Len()
	if n == 0 {
		return nil, errors.New("there are no draws")
	}
	for _, p := range d.Parameters {
		if len(p.Values) != n {
			return nil, fmt.Errorf("parameter %q has %d draws, but %q has %d", p.Name, len(p.Values), d.Parameters[0].Name, n)
		}
	}
	if d.Weights == nil {
		return slices.Repeat([]float64{1 / float64(n)}, n), nil
	}
	if len(d.Weights) != n {
		return nil, fmt.Errorf("there are %d weights for %d draws", len(d.Weights), n)
	}
	for s, w := range d.Weights {
		if !(w >= 0 && w <= math.MaxFloat64) {
			return nil, fmt.Errorf("%s has weight %g; a weight is finite and 0 or more, so take exp of log weights first", d.name(s), w)
		}
	}
	largest := floats.Max(d.Weights)
	if largest == 0 {
		return nil, errors.New("every draw has weight 0; at least one must be positive")
	}
	p := make([]float64, n)
	for s, w := range d.Weights {
		p[s] = w / largest // so that the sum cannot overflow
	}
	floats.Scale(1/floats.Sum(p), p)
	return p, nil
}

// CheckComplete refuses a missing value in a parameter that the rules use: it neither keeps a rule nor breaks it.
func (d Draws) CheckComplete(program *fol.Program) error {
	for _, i := range program.Parameters() {
		if s := slices.IndexFunc(d.Parameters[i].Values, math.IsNaN); s >= 0 {
			return fmt.Errorf("%s has no value for %q, which the rules use; remove that draw", d.name(s), d.Parameters[i].Name)
		}
	}
	return nil
}

// gaps warns of the parameters that have missing values.
func (d Draws) gaps() []string {
	var names []string
	first := d.Len()
	for _, p := range d.Parameters {
		if s := slices.IndexFunc(p.Values, math.IsNaN); s >= 0 && !bookkeeping.MatchString(p.Name) {
			names, first = append(names, p.Name), min(first, s)
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("values of %s are missing, first in %s; the summaries leave them out", suggest.List(names), d.name(first))}
}
