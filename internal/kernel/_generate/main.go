// Command _generate writes the AVX2 twins of package kernel's plain Go loops. It is a module of its
// own so that users of regbayes do not depend on avo.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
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
	countsType = "struct{Docs, Words, Alpha, Scale, Moved []float32; Beta, Own float32; DocTilts []float32}"
)

func main() {
	ConstraintExpr("!noasm")
	weigh("weighAVX2", false, false)
	weigh("weighTiltedAVX2", false, true)
	weigh("weighDocAVX2", true, false)
	weigh("weighDocTiltedAVX2", true, true)
	commit("commitAVX2", false)
	commit("commitFrozenAVX2", true)
	tally()
	exceeding()
	Generate()
}

func weigh(name string, docTilted, tilted bool) {
	w := begin(name, "tilts []uint16, weights, norms []float32")
	var tilts Register
	if tilted {
		tilts = base("tilts")
	}
	alpha, scale := vector("Alpha"), vector("Scale")
	weights, norms := base("weights"), base("norms")
	own, beta, least, total := broadcast(field("Own")), broadcast(field("Beta")), constant(leastWeight), constant(unit)

	w.eachCell(func() {
		var docTilt Register
		if docTilted { // its row lies as far into DocTilts as the document's into Docs
			docTilt = vector("DocTilts")
			SUBQ(w.docs, docTilt)
			ADDQ(w.doc, docTilt)
		}
		sum := YMM()
		VXORPS(sum, sum, sum)
		w.eachVector(func() {
			old, doc, word := YMM(), YMM(), YMM()
			VPMOVZXWD(w.psi(), old)
			VCVTDQ2PS(old, old)
			VMOVUPS(w.at(w.doc), doc)
			VADDPS(w.at(alpha), doc, doc)
			VADDPS(w.at(w.word), beta, word)
			VSUBPS(old, doc, doc)
			VFNMADD231PS(own, old, word)
			VMULPS(w.at(scale), doc, doc)
			VMULPS(word, doc, doc)
			if docTilted {
				VMULPS(w.at(docTilt), doc, doc)
			}
			if tilted {
				tilt := YMM()
				VPMOVZXWD(Mem{Base: tilts}, tilt)
				VPSLLD(U8(16), tilt, tilt)
				VMULPS(tilt, doc, doc)
				ADDQ(U8(2*lanes), tilts)
			}
			VMAXPS(least, doc, doc)
			VMOVUPS(doc, w.at(weights))
			VADDPS(doc, sum, sum)
		})
		norm := addLanes(sum)
		VDIVSS(norm, total.AsX(), norm)
		VMOVSS(norm, Mem{Base: norms})
		w.advance(weights, norms)
	})
}

func commit(name string, frozen bool) {
	w := begin(name, "weights, norms []float32, overshoot uint32, stretch float32")
	moved, weights, norms := vector("Moved"), base("weights"), base("norms")
	overshoot, stretch := broadcast(Param("overshoot")), broadcast(Param("stretch"))
	prefetch := w.prefetcher()

	w.eachCell(func() {
		prefetchVector := prefetch()
		add, norm := w.adder(moved, frozen), YMM()
		VBROADCASTSS(Mem{Base: norms}, norm)
		VMULPS(stretch, norm, norm)
		w.eachVector(func() {
			next, old, back, packed := YMM(), YMM(), YMM(), XMM()
			VMULPS(w.at(weights), norm, next)
			VCVTPS2DQ(next, next)
			VPMOVZXWD(w.psi(), old)
			VPMULHUW(overshoot, old, back)
			VPSUBUSW(back, next, next) // stops at 0
			VEXTRACTI128(U8(1), next, packed)
			VPACKUSDW(packed, next.AsX(), packed)
			VMOVDQU(packed, w.psi())
			VPSUBD(old, next, next)
			add(next)
			prefetchVector()
		})
		w.advance(weights, norms)
	})
}

func tally() {
	w := begin("tallyAVX2", "")
	moved := vector("Moved")

	w.eachCell(func() {
		add := w.adder(moved, false)
		w.eachVector(func() {
			mass := YMM()
			VPMOVZXWD(w.psi(), mass)
			add(mass)
		})
	})
}

func exceeding() {
	TEXT("exceedingAVX2", NOSPLIT, "func(weights []float32, least float32, topics []uint16, docAhead, wordAhead []float32) (n int)")
	w := &walk{topic: GP64(), width: Load(Param("weights").Len(), GP64())}
	weights, topics, doc, word, least := base("weights"), base("topics"), base("docAhead"), base("wordAhead"), broadcast(Param("least"))
	lists, n, first, step := GP64(), GP64(), XMM(), XMM()
	LEAQ(NewDataAddr(Symbol{Name: "·setLanes"}, 0), lists)
	MOVQ(U32(lanes), n)
	VMOVQ(n, step)
	VPBROADCASTW(step, step)
	XORQ(n, n)
	VPXOR(first, first, first)
	w.eachVector(func() {
		const lessThan = 1
		above, mask, list := YMM(), GP64(), XMM()
		VCMPPS(U8(lessThan), w.at(weights), least, above)
		VMOVMSKPS(above, mask.As32())
		ADDQ(mask, mask) // a list has 16 bytes
		VPADDW(Mem{Base: lists, Index: mask, Scale: 8}, first, list)
		VMOVDQU(list, Mem{Base: topics, Index: n, Scale: 2})
		POPCNTQ(mask, mask)
		ADDQ(mask, n)
		VPADDW(step, first, first)
		PREFETCHT0(w.at(doc))
		PREFETCHT0(w.at(word))
	})
	Store(n, Return("n"))
	VZEROUPPER()
	RET()
}

// A walk visits every vector of every cell.
type walk struct {
	cell, left, psiRow Register
	docs, words, width Register
	doc, word, topic   Register // the present cell's rows, and the place in them
}

func begin(name, moreParams string) *walk {
	TEXT(name, NOSPLIT, "func(c *"+countsType+", cells []"+cellType+", psi []uint16, "+moreParams+")")
	w := &walk{cell: base("cells"), psiRow: base("psi"), doc: GP64(), word: GP64(), topic: GP64()}
	w.left = Load(Param("cells").Len(), GP64())
	w.docs, w.words = vector("Docs"), vector("Words")
	w.width = Load(field("Alpha").Len(), GP64())
	return w
}

func (w *walk) eachCell(body func()) {
	TESTQ(w.left, w.left)
	JZ(LabelRef("done"))
	Label("cell")
	w.row(Mem{Base: w.cell, Disp: cellDoc}, w.docs, w.doc)
	w.row(Mem{Base: w.cell, Disp: cellWord}, w.words, w.word)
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

func (w *walk) row(index Mem, table, dst Register) {
	MOVLQSX(index, dst)
	IMULQ(w.width, dst)
	LEAQ(Mem{Base: table, Index: dst, Scale: 4}, dst)
}

// adder returns code that adds the present cell's count times some whole numbers to its rows and to moved,
// or to its document's row alone.
func (w *walk) adder(moved Register, frozen bool) func(mass VecVirtual) {
	count, rows := YMM(), []Register{w.doc, moved, w.word}
	if frozen {
		rows = rows[:1]
	}
	VBROADCASTSS(Mem{Base: w.cell, Disp: cellCount}, count)
	return func(mass VecVirtual) {
		VCVTDQ2PS(mass, mass)
		for _, row := range rows {
			sum := YMM()
			VMOVUPS(w.at(row), sum)
			VFMADD231PS(count, mass, sum)
			VMOVUPS(sum, w.at(row))
		}
	}
}

// prefetcher fetches the ψ and word rows of the next batch, taken to be as many cells again, while
// this one is committed. Where the slice of cells has no room for another, it fetches this one.
func (w *walk) prefetcher() (forCell func() (forVector func())) {
	ahead, room := GP64(), Load(Param("cells").Cap(), GP64())
	XORQ(ahead, ahead)
	SHRQ(U8(1), room)
	CMPQ(room, w.left)
	CMOVQCC(w.left, ahead)
	psi := GP64()
	MOVQ(ahead, psi)
	IMULQ(w.width, psi)
	LEAQ(Mem{Base: w.psiRow, Index: psi, Scale: 2}, psi)
	IMUL3Q(U8(cellSize), ahead, ahead)
	return func() func() {
		word := GP64()
		w.row(Mem{Base: w.cell, Index: ahead, Scale: 1, Disp: cellWord}, w.words, word)
		return func() {
			PREFETCHT0(w.at(word))
			PREFETCHT0(Mem{Base: psi})
			ADDQ(U8(2*lanes), psi)
		}
	}
}

func (w *walk) advance(weights, norms Register) {
	LEAQ(Mem{Base: weights, Index: w.width, Scale: 4}, weights)
	ADDQ(U8(4), norms)
}

func (w *walk) at(row Register) Mem { return Mem{Base: row, Index: w.topic, Scale: 4} }
func (w *walk) psi() Mem            { return Mem{Base: w.psiRow, Index: w.topic, Scale: 2} }

func vector(name string) Register { return Load(field(name).Base(), GP64()) }

func field(name string) gotypes.Component { return Dereference(Param("c")).Field(name) }

func broadcast(value gotypes.Component) VecVirtual {
	resolved, err := value.Resolve()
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
