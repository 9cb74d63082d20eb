// Package dual finds the multipliers that project a distribution onto rules.
//
// Each rule asks that the expectation E of a feature f lie in an interval, and
// charges a price, its box C, for each unit by which E misses. The projection
// of p minimises
//
//	KL(q‖p) + Σ C·dist(E, [lo, hi])
//
// and has the form q = p·exp(μ·f)/Z. The multipliers μ maximise the concave dual
//
//	μ·t − log Z,  |μ| ≤ C,  t = lo where μ > 0 and hi where μ < 0.
//
// At the optimum a rule is idle (μ = 0 and E is inside the interval), binding
// (E = t) or saturated (|μ| = C, and E may be outside).
//
// The package knows only numbers: a [Family] supplies log Z and its
// derivatives, and [Solve] returns the multipliers with the duality gap that
// certifies them. [SolveRule] is the solver for one rule, cheap enough to call
// from a model's inner loop.
package dual
