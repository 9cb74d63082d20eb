package posterior

import "math"

// A compensated sum carries its own rounding error (Knuth's two-sum). A plain
// sum of a million terms can be off by 1e-11, which is above the solver's tolerance.
type compensated struct{ rounded, lost float64 }

func (s compensated) plus(x float64) compensated {
	rounded := s.rounded + x
	kept := rounded - s.rounded
	return compensated{rounded, s.lost + ((s.rounded - (rounded - kept)) + (x - kept))}
}

func (s compensated) value() float64 { return s.rounded + s.lost }

// expectation returns Σ q·values.
func expectation(q, values []float64) float64 {
	var total compensated
	for k, value := range values {
		total = total.plus(q[k] * value)
	}
	return total.value()
}

// A logSum adds up weight·log(x). Terms of weight 1 are multiplied together
// instead, which pays for a logarithm only when the product nears a float's limits.
type logSum struct {
	logs    compensated
	product float64
}

func newLogSum() logSum { return logSum{product: 1} }

func (s *logSum) add(x, weight float64) {
	switch product := s.product * x; {
	case weight != 1:
		s.addLog(weight * math.Log(x))
	case product > 1e-300 && product < 1e300:
		s.product = product
	default:
		s.addLog(math.Log(s.product))
		s.product = x
	}
}

func (s *logSum) addLog(log float64) { s.logs = s.logs.plus(log) }

func (s *logSum) value() float64 { return s.logs.plus(math.Log(s.product)).value() }
