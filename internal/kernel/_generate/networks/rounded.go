package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func roundedTile(rows int) {
	t := newTile("roundedTile", rows)
	t.store(t.roundedSums(), asFloats)
}

func halvingTile(rows int) {
	const toNearest = U8(0)
	t := newTile("halvingTile", rows)
	t.store(t.roundedSums(), func(sum VecVirtual, c Register, j int) {
		VCVTPS2PH(toNearest, sum, Mem{Base: c, Disp: j * vectorBytes / 2})
	})
}

func (t tile) roundedSums() []VecVirtual {
	sums := zeros(2 * t.rows)
	DECQ(t.steps) // the last holds the units
	t.run(sums, func(x VecVirtual, b, sums []VecVirtual) {
		left := YMM()
		VPMADDWD(x, b[0], left)
		VPMADDWD(x, b[1], x)
		VPADDD(left, sums[0], sums[0])
		VPADDD(x, sums[1], sums[1])
	})
	bias := pointer("bias")
	t.meet(sums, func(x VecVirtual, b, sums []VecVirtual) {
		for j, sum := range sums {
			VCVTDQ2PS(sum, sum)
			VMULPS(x, sum, sum)
			VFMADD213PS(vectorAt(bias, j), b[j], sum)
		}
	})
	return sums
}

// addSquares adds the squares of the vectors at src to sums.
func addSquares(src Register, sums []VecVirtual) {
	for i, sum := range sums {
		x := load(vectorAt(src, i))
		VFMADD231PS(x, x, sum)
	}
}

// unitOf turns sums of squares into units, and returns their inverses.
func unitOf(squares VecVirtual) VecVirtual {
	VADDPS(literal(1e-30), squares, squares)
	VSQRTPS(squares, squares)
	VMULPS(literal(1.0/math.MaxInt16), squares, squares)
	inverse := load(literal(1))
	VDIVPS(squares, inverse, inverse)
	return inverse
}

// wholes returns a vector in memory as 32-bit numbers of units.
func wholes(at Mem, inverse VecVirtual) VecVirtual {
	v := YMM()
	VMULPS(at, inverse, v)
	VCVTPS2DQ(v, v)
	return v
}

func roundRow() {
	TEXT("roundRowAVX2", NOSPLIT, "func(dst, src []float32) (unit float32)")
	eachPanel := func(label string, body func(src Register)) {
		src, panels := pointer("src"), length("src")
		SHRQ(U8(4), panels)
		repeat(label, panels, func() {
			body(src)
			ADDQ(U8(4*panel), src)
		})
	}
	sums := zeros(2)
	eachPanel("squares", func(src Register) { addSquares(src, sums) })
	total, other := sums[0], sums[1]
	VADDPS(other, total, total)
	VPERM2F128(U8(1), total, total, other)
	VADDPS(other, total, total)
	for _, swap := range []uint8{0x4e, 0xb1} {
		VPERMILPS(U8(swap), total, other)
		VADDPS(other, total, total)
	}
	inverse, dst := unitOf(total), pointer("dst")
	eachPanel("pairs", func(src Register) {
		low, high := wholes(vectorAt(src, 0), inverse), wholes(vectorAt(src, 1), inverse)
		VPACKSSDW(high, low, low)
		VPERMQ(U8(0xd8), low, low)
		VMOVUPS(low, vectorAt(dst, 0))
		ADDQ(U8(vectorBytes), dst)
	})
	Store(total.AsX(), Return("unit"))
	end()
}

func roundPanel() {
	TEXT("roundPanelAVX2", NOSPLIT, "func(dst, src []float32, stride, depth int)")
	src, stride, depth, units := pointer("src"), bytesOf("stride"), Load(Param("depth"), GP64()), zeros(2)
	repeat("squares", depth, func() {
		addSquares(src, units)
		ADDQ(stride, src)
	})
	inverses, dst := []VecVirtual{unitOf(units[0]), unitOf(units[1])}, pointer("dst")
	src, depth = pointer("src"), Load(Param("depth"), GP64())
	// pair joins the row at src with the next, or with zeros.
	pair := func(next func(i int) VecVirtual) {
		for i, inverse := range inverses {
			low, high := wholes(vectorAt(src, i), inverse), next(i)
			VPSLLD(U8(16), high, high)
			VPBLENDW(U8(0xaa), high, low, low)
			VMOVUPS(low, vectorAt(dst, i))
		}
		ADDQ(U8(4*panel), dst)
	}
	pairs := GP64()
	MOVQ(depth, pairs)
	SHRQ(U8(1), pairs)
	repeat("pairs", pairs, func() {
		pair(func(i int) VecVirtual { return wholes(vectorAt(src, i).Idx(stride, 1), inverses[i]) })
		LEAQ(Mem{Base: src, Index: stride, Scale: 2}, src)
	})
	TESTQ(U32(1), depth)
	JZ(LabelRef("units"))
	pair(func(int) VecVirtual { return zeros(1)[0] })
	Label("units")
	for i, unit := range units {
		VMOVUPS(unit, vectorAt(dst, i))
	}
	end()
}
