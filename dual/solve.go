package dual

import (
	"cmp"
	"context"
	"fmt"
	"math"
)

const (
	defaultTolerance     = 1e-12
	defaultMaxIterations = 500

	// maxNewtonRules is where factorising the covariance, which a step may do
	// once for each rule, becomes too slow.
	maxNewtonRules = 300
)

// Settings tune the solver. The zero value works.
type Settings struct {
	// Start holds multipliers to start from, one for each rule, or is nil.
	// Entries that are infinite or too large to be informative count as 0.
	Start []float64
	// Tolerance bounds the gap relative to 1 + KL, and each hard rule's
	// distance relative to its feature's span. The solver also stops when only
	// rounding error is left. 0 means 1e-12.
	Tolerance float64
	// MaxIterations bounds the Newton steps, or the cycles over the rules. 0 means 500.
	MaxIterations int
}

// A Result is a solution and the evidence for it.
type Result struct {
	Multipliers  []float64 // μ, one for each rule
	Expectations []float64 // of each rule's feature under q
	KL           float64   // KL(q‖p), in nats
	Objective    float64   // KL plus the soft rules' penalties
	Gap          float64   // primal minus dual objective; it bounds KL(q‖optimum)
	Iterations   int
}

// Validate reports the first thing wrong with the constraints or the settings.
func Validate(constraints []Constraint, s Settings) error {
	for l, c := range constraints {
		if err := c.validate(); err != nil {
			return fmt.Errorf("rule %d: %w", l, err)
		}
	}
	if s.Start != nil && len(s.Start) != len(constraints) {
		return fmt.Errorf("there are %d starting multipliers for %d rules", len(s.Start), len(constraints))
	}
	for l, mu := range s.Start {
		if math.IsNaN(mu) {
			return fmt.Errorf("rule %d: the starting multiplier is NaN", l)
		}
	}
	if !(s.Tolerance >= 0) {
		return fmt.Errorf("the tolerance is %g; it must be 0 or more", s.Tolerance)
	}
	if s.MaxIterations < 0 {
		return fmt.Errorf("the iteration limit is %d; it must be 0 or more", s.MaxIterations)
	}
	return nil
}

// Solve maximises the dual. It takes Newton steps for up to 300 rules and
// cycles over the rules beyond that, so callers should solve sets of rules that
// share no factor separately. They should also settle any rule whose feature
// is constant, and pass it with a Box of 0.
//
// Hard rules that cannot hold give an [*InfeasibleError]. A
// [*NotConvergedError] comes with the best Result so far.
func Solve(ctx context.Context, family Family, constraints []Constraint, s Settings) (Result, error) {
	if err := Validate(constraints, s); err != nil {
		return Result{}, err
	}
	tolerance := cmp.Or(s.Tolerance, defaultTolerance)
	maxIterations := cmp.Or(s.MaxIterations, defaultMaxIterations)

	p := newProblem(family, constraints, s.Start)
	iterate := p.cycle
	if n := len(constraints); n > 1 && n <= maxNewtonRules {
		damping := firstDamping
		if s.Start != nil {
			damping = warmDamping
		}
		iterate = newNewton(p, damping).iterate
	}
	for iteration := 1; ; iteration++ {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		moved := iterate()
		if err := p.proveInfeasible(); err != nil {
			return Result{}, err
		}
		result := p.result(iteration)
		if p.withinTolerance(result, tolerance) || p.withinRounding() {
			return result, nil
		}
		if !moved || iteration == maxIterations {
			return result, &NotConvergedError{Gap: result.Gap}
		}
	}
}
