package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func adadelta() {
	const rho, epsilon, least = 0.95, 1e-6, 1e-20
	TEXT("adadeltaAVX2", NOSPLIT, "func(weights, squares, steps, gradient []float32, decay, rate float32)")
	weights, squares, steps, gradient := pointer("weights"), pointer("squares"), pointer("steps"), pointer("gradient")
	decay, rate := splat("decay"), splat("rate")
	keep, take, eps, floor := load(literal(rho)), load(literal(1-rho)), load(literal(epsilon)), load(literal(least))
	// blend stores rho·mean + (1 − rho)·x² in mean and at to.
	blend := func(mean, x VecVirtual, to Mem) {
		part := YMM()
		VMULPS(take, x, part)
		VFMADD213PS(floor, keep, mean)
		VFMADD231PS(part, x, mean)
		VMOVUPS(mean, to)
	}
	eachVector("weights", length("gradient"), func(at func(Register) Mem) {
		g, square, past, step := load(at(gradient)), YMM(), YMM(), YMM()
		VMULPS(at(squares), decay, square)
		VMULPS(at(steps), decay, past)
		blend(square, g, at(squares))
		VADDPS(eps, square, square)
		VADDPS(eps, past, step)
		VDIVPS(square, step, step)
		VSQRTPS(step, step)
		VMULPS(g, step, step)
		blend(past, step, at(steps))
		weight := load(at(weights))
		VFNMADD231PS(rate, step, weight)
		VMOVUPS(weight, at(weights))
	})
	end()
}

// lstm makes two passes, and takes the gates in step: one long chain of dependent instructions would
// leave most of the processor idle.
func lstm() {
	TEXT("lstmAVX2", NOSPLIT, "func(gates, input, recurrent, previous, memory, squashed, hidden, next []float32)")
	gates, input, recurrent := pointer("gates"), pointer("input"), pointer("recurrent")
	previous, memory, squashed, hidden := pointer("previous"), pointer("memory"), pointer("squashed"), pointer("hidden")
	units, next := length("hidden"), pointer("next")
	eachVector("gates", units, func(at func(Register) Mem) {
		PREFETCHT0(Mem{Base: next})
		PREFETCHT0(Mem{Base: next, Disp: cacheLine})
		ADDQ(U32(4*vectorBytes), next)
		gate, places := make([]VecVirtual, 4), []Register{at(gates).Index, GP64(), GP64(), GP64()}
		for g, place := range places {
			if g > 0 {
				LEAQ(Mem{Base: places[g-1], Index: units, Scale: 1}, place)
			}
			gate[g] = load(Mem{Base: input, Index: place, Scale: 4})
			VADDPS(Mem{Base: recurrent, Index: place, Scale: 4}, gate[g], gate[g])
		}
		squash(gate[:3], gate[3:])
		for g, place := range places {
			VMOVUPS(gate[g], Mem{Base: gates, Index: place, Scale: 4})
		}
		in, forget, out, candidate := gate[0], gate[1], gate[2], gate[3]
		VMULPS(at(previous), forget, forget)
		VFMADD231PS(in, candidate, forget)
		VMOVUPS(forget, at(memory))
		VMOVUPS(out, at(hidden))
	})
	eachVector("outputs", units, func(at func(Register) Mem) {
		x := load(at(memory))
		squash(nil, []VecVirtual{x})
		VMOVUPS(x, at(squashed))
		VMULPS(at(hidden), x, x)
		VMOVUPS(x, at(hidden))
	})
	end()
}

func lstmBackward() {
	TEXT("lstmBackwardAVX2", NOSPLIT, "func(gates, previous, squashed, dOut, dHidden, dMemory []float32)")
	previous, squashed, dOut, dHidden, dMemory := pointer("previous"), pointer("squashed"), pointer("dOut"), pointer("dHidden"), pointer("dMemory")
	units, gates := length("dMemory"), []Register{pointer("gates"), GP64(), GP64(), GP64()}
	for g := 1; g < len(gates); g++ {
		LEAQ(Mem{Base: gates[g-1], Index: units, Scale: 4}, gates[g])
	}
	// slope returns (top − x²)·a·b: top is x for the logistic's derivative, and 1 for tanh's.
	slope := func(top Op, x VecVirtual, a, b Op) VecVirtual {
		v := load(top)
		VFNMADD231PS(x, x, v)
		VMULPS(a, v, v)
		VMULPS(b, v, v)
		return v
	}
	eachVector("units", units, func(at func(Register) Mem) {
		i, f, o, g, s, dh := load(at(gates[0])), load(at(gates[1])), load(at(gates[2])), load(at(gates[3])), load(at(squashed)), load(at(dOut))
		VADDPS(at(dHidden), dh, dh)
		dm := slope(literal(1), s, dh, o)
		VADDPS(at(dMemory), dm, dm)
		VMOVUPS(slope(i, i, dm, g), at(gates[0]))
		VMOVUPS(slope(f, f, dm, at(previous)), at(gates[1]))
		VMOVUPS(slope(o, o, dh, s), at(gates[2]))
		VMOVUPS(slope(literal(1), g, dm, i), at(gates[3]))
		VMULPS(f, dm, dm)
		VMOVUPS(dm, at(dMemory))
	})
	end()
}

// squash replaces some vectors with 1 / (1 + exp(−x)) = ½ + ½·tanh(x/2), and others with tanh(x). Within
// ±7, tanh is x·P(x²)/Q(x²) to 1e-6, for two cubics that were fitted for the least worst error.
func squash(logistic, tanh []VecVirtual) {
	const steepest = 7
	p := [4]float64{0.9999956864773374, 0.12302162455414996, 0.002276970684214622, 3.929926379663187e-06}
	q := [4]float64{1, 0.456340106704454, 0.02107209475217876, 0.0001423488623102422}
	type chain struct {
		x, square, cubic VecVirtual
		gain             float64 // the result is 1 − gain + gain·tanh(gain·x)
	}
	var chains []chain
	for i, x := range slices.Concat(logistic, tanh) {
		if chains = append(chains, chain{x, YMM(), YMM(), 1}); i < len(logistic) {
			chains[i].gain = 0.5
		}
	}
	// monic evaluates a cubic in (gain·x)², divided by its leading coefficient.
	monic := func(coefficients [4]float64) func(c chain) {
		return func(c chain) {
			of := func(n int) Mem {
				return literal(float32(coefficients[n] / coefficients[3] / math.Pow(c.gain*c.gain, float64(3-n))))
			}
			VADDPS(of(2), c.square, c.cubic)
			VFMADD213PS(of(1), c.square, c.cubic)
			VFMADD213PS(of(0), c.square, c.cubic)
		}
	}
	for _, step := range []func(c chain){
		func(c chain) { VMINPS(literal(float32(steepest/c.gain)), c.x, c.x) },
		func(c chain) { VMAXPS(literal(float32(-steepest/c.gain)), c.x, c.x) },
		func(c chain) { VMULPS(c.x, c.x, c.square) },
		monic(p),
		func(c chain) { VMULPS(literal(float32(c.gain*c.gain*p[3]/q[3])), c.x, c.x) },
		func(c chain) { VMULPS(c.cubic, c.x, c.x) },
		monic(q),
		func(c chain) { VDIVPS(c.cubic, c.x, c.x) },
	} {
		for _, c := range chains {
			step(c)
		}
	}
	for _, x := range logistic {
		VADDPS(literal(0.5), x, x)
	}
}
