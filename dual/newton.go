package dual

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

const (
	firstDamping = 1e-3
	warmDamping  = 1e-6 // from a start that the caller chose, where more would only cost steps
	minDamping   = 1e-30
	// ridge, relative to each variance, lets collinear features be factorised.
	ridge = 1e-13
	// safeTilt is the step length, in nats, below which the curvature changes
	// too little for a Newton step to lose ground.
	safeTilt = 1
	// flatEnough ends a line search, as a fraction of the slope it began with.
	flatEnough = 0.1
)

// newton climbs the dual by damped Newton steps that respect the boxes.
type newton struct {
	*problem
	cov     *mat.SymDense // minus the Hessian of the dual
	damping float64       // in units of each feature's Span.Squares

	// The step in hand leads from origin to goal.
	origin, goal []float64
	side, slope  []float64 // of each rule at origin

	system []float64 // room for the Cholesky factor
}

func newNewton(p *problem, damping float64) *newton {
	rules := len(p.mu)
	n := &newton{
		problem: p,
		cov:     mat.NewSymDense(rules, nil),
		damping: damping,
		origin:  make([]float64, rules),
		goal:    make([]float64, rules),
		side:    make([]float64, rules),
		slope:   make([]float64, rules),
		system:  make([]float64, rules*rules),
	}
	n.evaluate()
	return n
}

func (n *newton) evaluate() { n.logZ = n.family.Moments(n.mu, n.mean, n.cov) }

// iterate takes one step and reports whether another could do better.
func (n *newton) iterate() bool {
	if !n.aim() {
		n.damping *= 100
		return true
	}
	if slices.Equal(n.goal, n.origin) {
		return false
	}
	if fraction := n.search(); fraction >= 0.5 {
		n.damping = max(n.damping/10, minDamping)
	} else {
		n.damping *= 4
	}
	return true
}

// aim sets goal by climbing the damped quadratic model of the dual. A rule
// that meets zero or its box on the way stays there, and the rest aim again.
// It reports false if the model was too near singular to factorise.
func (n *newton) aim() bool {
	copy(n.origin, n.mu)
	copy(n.goal, n.mu)
	var free []int
	for l, c := range n.constraints {
		var isFree bool
		n.side[l] = c.side(n.mu[l], n.mean[l])
		if n.slope[l], isFree = c.slope(n.mu[l], n.mean[l]); isFree {
			free = append(free, l)
		}
	}
	for len(free) > 0 {
		step, ok := n.modelStep(free)
		if !ok {
			return false
		}
		free = n.advanceGoal(free, step)
	}
	return true
}

// modelStep returns the step of the free rules from goal to the model's
// maximum: it solves A·step = slope − A·(goal − origin).
func (n *newton) modelStep(free []int) (step []float64, ok bool) {
	size := len(free)
	step = make([]float64, size)
	for i, l := range free {
		step[i] = n.slope[l]
		for j := range n.goal {
			step[i] -= n.curvature(l, j) * (n.goal[j] - n.origin[j])
		}
		for j := i; j < size; j++ {
			n.system[i*size+j] = n.curvature(l, free[j])
		}
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: n.system})
	if !ok {
		return nil, false
	}
	lapack64.Potrs(factor, blas64.General{Rows: size, Cols: 1, Stride: 1, Data: step})
	return step, true
}

// curvature returns an entry of A, the damped covariance.
func (n *newton) curvature(i, j int) float64 {
	if i != j {
		return n.cov.At(i, j)
	}
	return (1+ridge)*n.cov.At(i, i) + n.damping*n.spans[i].Squares
}

// advanceGoal moves goal along step as far as the first bound, and returns the
// rules that must aim again: none, if the whole step was taken.
func (n *newton) advanceGoal(free []int, step []float64) []int {
	// reach returns where the i-th free rule would stop, and at what fraction of the step.
	reach := func(i int) (end, fraction float64) {
		l := free[i]
		wanted := n.goal[l] + step[i]
		if end = n.constraints[l].confine(wanted, n.side[l]); end == wanted {
			return end, 1
		}
		return end, (end - n.goal[l]) / step[i]
	}
	first := 1.0
	for i := range free {
		_, fraction := reach(i)
		first = min(first, fraction)
	}
	var rest []int
	for i, l := range free {
		if end, fraction := reach(i); fraction > first {
			n.goal[l] = n.constraints[l].confine(n.goal[l]+first*step[i], n.side[l])
			rest = append(rest, l)
		} else {
			n.goal[l] = end
		}
	}
	return rest
}

// search moves towards goal for as long as the dual rises, and returns the
// fraction of the way it went. It goes by slopes, because a difference between
// two values of the dual drowns in rounding error when multipliers are large.
func (n *newton) search() (fraction float64) {
	d := floats.SubTo(make([]float64, len(n.mu)), n.goal, n.origin)
	tilt := n.tilt(d)
	if tilt <= safeTilt {
		n.moveTo(1)
		return 1
	}

	// Along the line the dual is that of one rule, whose feature is d·f.
	direction := mat.NewVecDense(len(d), d)
	before := slices.Clone(n.mean)
	moments := func(fraction float64) (rise, variance float64) {
		n.moveTo(fraction)
		for l := range d {
			rise += d[l] * (n.mean[l] - before[l])
		}
		return rise, mat.Inner(direction, n.cov, direction)
	}
	// The slope ends between 0 and flatEnough of its start: never past the top.
	slope := floats.Dot(n.slope, d)
	margin := slope * flatEnough / 2
	return SolveRule(moments, Constraint{Lo: slope - margin, Hi: math.Inf(1), Box: 1}, 1, tilt, margin)
}

// moveTo evaluates the point that lies a fraction of the way to goal. It lands
// on goal exactly, so that a rule sent to a bound is seen to be there.
func (n *newton) moveTo(fraction float64) {
	copy(n.mu, n.goal)
	if fraction < 1 {
		for l, c := range n.constraints {
			n.mu[l] = c.confine(n.origin[l]+fraction*(n.goal[l]-n.origin[l]), n.side[l])
		}
	}
	n.evaluate()
}
