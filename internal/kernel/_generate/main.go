// Command _generate writes the AVX2 twins of package kernel's plain Go loops. It is a module of its
// own so that users of regbayes do not depend on avo.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These mirror package kernel, whose tests compare the two bit for bit.
const (
	lanes       = 8
	unit        = 1 << 15
	leastWeight = 1e-30

	cellDoc, cellWord, cellCount, cellSize = 0, 4, 8, 12

	cellType   = "struct{Doc, Word int32; Count float32}"
	countsType = "struct{Docs, Words, Alpha, Scale, Moved []float32; Beta, Own float32}"
)

func main() {
	ConstraintExpr("!noasm")
	weigh()
	commit()
	tally()
	Generate()
}

func weigh() {
	w := begin("weighAVX2", "weights, norms []float32")
	alpha, scale := w.vector("Alpha"), w.vector("Scale")
	weights, norms := base("weights"), base("norms")
	beta, least, one, total := w.broadcast("Beta"), constant(leastWeight), constant(1), constant(unit)

	w.eachCell(func() {
		sum := YMM()
		VXORPS(sum, sum, sum)
		w.eachVector(func() {
			old, doc, word := YMM(), YMM(), YMM()
			VPMOVZXWD(w.psi(), old)
			VCVTDQ2PS(old, old)
			VMOVUPS(w.at(w.doc), doc)
			VSUBPS(old, doc, doc)
			VADDPS(w.at(alpha), doc, doc)
			VMULPS(w.at(scale), doc, doc)
			VMOVUPS(w.at(w.word), word)
			VFNMADD231PS(w.own, old, word)
			VADDPS(beta, word, word)
			VMULPS(word, doc, doc)
			VMAXPS(least, doc, doc)
			VMOVUPS(doc, w.at(weights))
			VFMADD231PS(one, doc, sum) // an addition, on the less busy multiplier ports
		})
		norm := addLanes(sum)
		VDIVSS(norm, total.AsX(), norm)
		VMOVSS(norm, Mem{Base: norms})
		w.advance(weights, norms)
	})
}

func commit() {
	w := begin("commitAVX2", "weights, norms []float32")
	moved, weights, norms := w.vector("Moved"), base("weights"), base("norms")

	w.eachCell(func() {
		count, norm := w.count(), YMM()
		VBROADCASTSS(Mem{Base: norms}, norm)
		w.eachVector(func() {
			next, change, packed := YMM(), YMM(), XMM()
			VMULPS(w.at(weights), norm, next)
			VCVTPS2DQ(next, next)
			VPMOVZXWD(w.psi(), change)
			VPSUBD(change, next, change)
			VEXTRACTI128(U8(1), next, packed)
			VPACKUSDW(packed, next.AsX(), packed)
			VMOVDQU(packed, w.psi())
			w.add(change, count, moved)
		})
		w.advance(weights, norms)
	})
}

func tally() {
	w := begin("tallyAVX2", "")
	moved := w.vector("Moved")

	w.eachCell(func() {
		count := w.count()
		w.eachVector(func() {
			mass := YMM()
			VPMOVZXWD(w.psi(), mass)
			w.add(mass, count, moved)
		})
	})
}

// A walk visits every vector of every cell.
type walk struct {
	cell, left, psiRow Register
	docs, words, width Register
	doc, word, topic   Register // the present cell's rows, and the place in them
	own                VecVirtual
}

func begin(name, moreParams string) *walk {
	TEXT(name, NOSPLIT, "func(c *"+countsType+", cells []"+cellType+", psi []uint16, "+moreParams+")")
	w := &walk{cell: base("cells"), psiRow: base("psi"), doc: GP64(), word: GP64(), topic: GP64()}
	w.left = Load(Param("cells").Len(), GP64())
	w.docs, w.words, w.own = w.vector("Docs"), w.vector("Words"), w.broadcast("Own")
	w.width = Load(Dereference(Param("c")).Field("Alpha").Len(), GP64())
	return w
}

func (w *walk) eachCell(body func()) {
	TESTQ(w.left, w.left)
	JZ(LabelRef("done"))
	Label("cell")
	w.row(cellDoc, w.docs, w.doc)
	w.row(cellWord, w.words, w.word)
	body()
	LEAQ(Mem{Base: w.psiRow, Index: w.width, Scale: 2}, w.psiRow)
	ADDQ(U8(cellSize), w.cell)
	DECQ(w.left)
	JNZ(LabelRef("cell"))
	Label("done")
	VZEROUPPER()
	RET()
}

func (w *walk) eachVector(body func()) {
	XORQ(w.topic, w.topic)
	Label("vector")
	body()
	ADDQ(U8(lanes), w.topic)
	CMPQ(w.topic, w.width)
	JB(LabelRef("vector"))
}

func (w *walk) row(field int, table, dst Register) {
	MOVLQSX(Mem{Base: w.cell, Disp: field}, dst)
	IMULQ(w.width, dst)
	LEAQ(Mem{Base: table, Index: dst, Scale: 4}, dst)
}

// add adds count times the whole numbers in mass to the cell's rows and to moved.
func (w *walk) add(mass, count VecVirtual, moved Register) {
	VCVTDQ2PS(mass, mass)
	VMULPS(count, mass, mass)
	for _, row := range []Register{w.doc, moved} {
		sum := YMM()
		VADDPS(w.at(row), mass, sum)
		VMOVUPS(sum, w.at(row))
	}
	VFMADD213PS(w.at(w.word), w.own, mass)
	VMOVUPS(mass, w.at(w.word))
}

func (w *walk) advance(weights, norms Register) {
	LEAQ(Mem{Base: weights, Index: w.width, Scale: 4}, weights)
	ADDQ(U8(4), norms)
}

func (w *walk) at(row Register) Mem { return Mem{Base: row, Index: w.topic, Scale: 4} }
func (w *walk) psi() Mem            { return Mem{Base: w.psiRow, Index: w.topic, Scale: 2} }

func (w *walk) count() VecVirtual {
	v := YMM()
	VBROADCASTSS(Mem{Base: w.cell, Disp: cellCount}, v)
	return v
}

func (*walk) vector(field string) Register {
	return Load(Dereference(Param("c")).Field(field).Base(), GP64())
}

func (*walk) broadcast(field string) VecVirtual {
	resolved, err := Dereference(Param("c")).Field(field).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(resolved.Addr, v)
	return v
}

func base(param string) Register { return Load(Param(param).Base(), GP64()) }

func constant(x float32) VecVirtual {
	bits, v := GP32(), YMM()
	MOVL(U32(math.Float32bits(x)), bits)
	VMOVD(bits, v.AsX())
	VBROADCASTSS(v.AsX(), v)
	return v
}

// addLanes sums a vector into the first lane of the result, in the order that the Go twin uses.
func addLanes(v VecVirtual) VecVirtual {
	sum, high := XMM(), XMM()
	VEXTRACTF128(U8(1), v, high)
	VADDPS(high, v.AsX(), sum)
	VMOVHLPS(sum, sum, high)
	VADDPS(high, sum, sum)
	VMOVSHDUP(sum, high)
	VADDSS(high, sum, sum)
	return sum
}
