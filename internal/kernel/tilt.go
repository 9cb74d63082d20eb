package kernel

import "math"

// A Tilt is a factor on one topic of one cell: the high half of a float32.
type Tilt uint16

// LeastLog is the log of the least factor that is kept. Below it a weight could become denormal, and
// ψ rounds to 0 anyway.
const LeastLog = -45

const tiltSteps = 128 // in a doubling: a Tilt has seven bits of fraction

var tiltFractions = func() (fractions [tiltSteps]Tilt) {
	for i := range fractions {
		fractions[i] = Tilt(math.Round(tiltSteps * (math.Exp2(float64(i)/tiltSteps) - 1)))
	}
	return fractions
}()

// TiltOf returns exp(log) to within 0.7%, for a log below 88.
func TiltOf(log float64) Tilt {
	const bias = 127 // of a float32's exponent
	if log < LeastLog {
		return 0
	}
	steps := Tilt(int(log*(tiltSteps/math.Ln2) + (bias*tiltSteps + 0.5)))
	return steps&^(tiltSteps-1) + tiltFractions[steps%tiltSteps]
}

// Value returns the factor.
func (t Tilt) Value() float32 { return math.Float32frombits(uint32(t) << 16) }
