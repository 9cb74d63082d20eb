package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A tile keeps rows × 16 sums in registers for the whole depth of a product.
type tile struct {
	rows                  int
	a, lower, aRow, aStep Register // an address reaches three rows: base, base + row and base + 2·row
	b, steps              Register
}

func newTile(name string, rows int) tile {
	TEXT(fmt.Sprintf("%s%dAVX2", name, rows), NOSPLIT, "func(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)")
	t := tile{rows, pointer("a"), GP64(), bytesOf("aRow"), bytesOf("aStep"), pointer("b"), length("b")}
	SHRQ(U8(4), t.steps)
	LEAQ(Mem{Base: t.aRow, Index: t.aRow, Scale: 2}, t.lower)
	ADDQ(t.a, t.lower)
	ahead, cRow := pointer("c"), bytesOf("cRow")
	for range rows { // they will have arrived by the time they are written
		PREFETCHT0(Mem{Base: ahead})
		ADDQ(cRow, ahead)
	}
	return t
}

// meet gives use each row's sums, with the present step of that row of a and of b.
func (t tile) meet(sums []VecVirtual, use func(x VecVirtual, b, sums []VecVirtual)) {
	b := loadAll(t.b, 2)
	for i := range t.rows {
		at, x := Mem{Base: []Register{t.a, t.lower}[i/3]}, YMM()
		if i%3 > 0 {
			at.Index, at.Scale = t.aRow, uint8(i%3)
		}
		VBROADCASTSS(at, x)
		use(x, b, sums[2*i:][:2])
	}
}

// run meets at each step.
func (t tile) run(sums []VecVirtual, use func(x VecVirtual, b, sums []VecVirtual)) {
	repeat("step", t.steps, func() {
		PREFETCHT0(Mem{Base: t.b, Disp: 16 * 4 * panel})
		t.meet(sums, use)
		ADDQ(U8(4*panel), t.b)
		ADDQ(t.aStep, t.a)
		if t.rows > 3 {
			ADDQ(t.aStep, t.lower)
		}
	})
}

// store ends the tile. put writes a vector as the j-th of the row at c.
func (t tile) store(sums []VecVirtual, put func(sum VecVirtual, c Register, j int)) {
	c, cRow := pointer("c"), bytesOf("cRow")
	for i := range t.rows {
		put(sums[2*i], c, 0)
		put(sums[2*i+1], c, 1)
		ADDQ(cRow, c)
	}
	end()
}

func asFloats(sum VecVirtual, c Register, j int) { VMOVUPS(sum, vectorAt(c, j)) }

func floatTile(rows int) {
	t, bias, sums := newTile("tile", rows), pointer("bias"), make([]VecVirtual, 2*rows)
	for i := range sums {
		sums[i] = load(vectorAt(bias, i%2))
	}
	t.run(sums, func(x VecVirtual, b, sums []VecVirtual) {
		VFMADD231PS(x, b[0], sums[0])
		VFMADD231PS(x, b[1], sums[1])
	})
	t.store(sums, asFloats)
}

// transpose turns eight rows into eight columns of a panel, in blocks of 8 × 4.
func transpose() {
	TEXT("transposeAVX2", NOSPLIT, "func(dst, src []float32, stride, depth int)")
	dst, upper, stride, blocks := pointer("dst"), pointer("src"), bytesOf("stride"), Load(Param("depth"), GP64())
	SHRQ(U8(2), blocks)
	lower, third := GP64(), GP64()
	LEAQ(Mem{Base: upper, Index: stride, Scale: 4}, lower)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, third)
	row := func(base Register, i int) Mem {
		return []Mem{{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: third, Scale: 1}}[i]
	}
	repeat("block", blocks, func() {
		var rows, pairs [4]VecVirtual
		for i := range rows {
			rows[i], pairs[i] = YMM(), YMM()
			VMOVUPS(row(upper, i), rows[i].AsX())
			VINSERTF128(U8(1), row(lower, i), rows[i], rows[i])
		}
		for i := 0; i < 4; i += 2 {
			VUNPCKLPS(rows[i+1], rows[i], pairs[i])
			VUNPCKHPS(rows[i+1], rows[i], pairs[i+1])
		}
		for i, column := range rows {
			VSHUFPS(U8([]uint8{0x44, 0xee}[i%2]), pairs[i/2+2], pairs[i/2], column)
			VMOVUPS(column, Mem{Base: dst, Disp: i * 4 * panel})
		}
		ADDQ(U8(16), upper)
		ADDQ(U8(16), lower)
		ADDQ(U32(4*4*panel), dst)
	})
	end()
}

// combine sums weighted rows, as many columns at a time as the registers hold.
func combine() {
	TEXT("combineAVX2", NOSPLIT, "func(dst, rows []float32, stride int, terms []struct{Row int32; Weight float32})")
	dst, left, rows, stride := pointer("dst"), length("dst"), pointer("rows"), bytesOf("stride")
	for _, vectors := range []int{14, 10, 4, 2} {
		name := fmt.Sprint("columns", vectors*lanes)
		Label(name)
		CMPQ(left, U8(vectors*lanes))
		JB(LabelRef(name + "_done"))
		term, count, sums := pointer("terms"), length("terms"), zeros(vectors)
		repeat(name+"_term", count, func() {
			row, weight := GP64(), YMM()
			MOVLQSX(Mem{Base: term}, row)
			IMULQ(stride, row)
			ADDQ(rows, row)
			VBROADCASTSS(Mem{Base: term, Disp: 4}, weight)
			for i, sum := range sums {
				VFMADD231PS(vectorAt(row, i), weight, sum)
			}
			ADDQ(U8(8), term)
		})
		for i, sum := range sums {
			VMOVUPS(sum, vectorAt(dst, i))
		}
		ADDQ(U32(vectors*vectorBytes), dst)
		ADDQ(U32(vectors*vectorBytes), rows)
		SUBQ(U8(vectors*lanes), left)
		JMP(LabelRef(name))
		Label(name + "_done")
	}
	end()
}

func prefetch() {
	TEXT("prefetchAVX2", NOSPLIT, "func(values []float32)")
	at, lines := pointer("values"), length("values")
	SHRQ(U8(4), lines)
	INCQ(lines)
	repeat("line", lines, func() {
		PREFETCHT1(Mem{Base: at})
		ADDQ(U8(cacheLine), at)
	})
	RET()
}
