package main

import "math"

// These mirror package kernel, whose tests compare the two bit for bit.
const (
	unit        = 1 << 15
	leastWeight = 1e-30
)

// The general registers. Those of rows move along them.
const (
	counts, cell, cellsLeft, psi = "R0", "R1", "R2", "R3"
	tilts, weights, norms        = "R4", "R5", "R6"
	rowBytes, bytesLeft          = "R7", "R8"
	docOffset, docRow, wordRow   = "R9", "R10", "R11"
	alphaRow, scaleRow, movedRow = "R12", "R13", "R14"
	docTiltRow, spare            = "R15", "R19"
)

const (
	old, next, factor, loaded, sum      pair   = 0, 2, 4, 6, 8
	packed, own, beta, least, total     vector = 16, 17, 18, 19, 20
	count, norm, overshoot, stretchedBy vector = 21, 23, 24, 25
)

func topics() {
	weigh("weighNEON", false, false)
	weigh("weighTiltedNEON", false, true)
	weigh("weighDocNEON", true, false)
	weigh("weighDocTiltedNEON", true, true)
	commit("commitNEON", false)
	commit("commitFrozenNEON", true)
	tally()
	exceeding()
}

func weigh(name string, docTilted, tilted bool) {
	begin(name, 128)
	emit("MOVD tilts_base+56(FP), %s", tilts)
	emit("MOVD weights_base+80(FP), %s", weights)
	emit("MOVD norms_base+104(FP), %s", norms)
	broadcast("Counts_Own("+counts+")", own)
	broadcast("Counts_Beta("+counts+")", beta)
	constant(leastWeight, least)
	constant(unit, total)

	eachCell(func() {
		emit("MOVD Counts_Alpha(%s), %s", counts, alphaRow)
		emit("MOVD Counts_Scale(%s), %s", counts, scaleRow)
		if docTilted {
			row("Counts_DocTilts", docOffset, docTiltRow)
		}
		inHalves(func(h int) { emit("VMOVI $0, V%d.B16", sum.half(h)) })
		eachVector(func() {
			widen(psi, old)
			load(docRow, next)
			load(alphaRow, loaded)
			load(wordRow, factor)
			inHalves(func(h int) {
				scvtf(old.half(h), old.half(h))
				fadd(loaded.half(h), next.half(h), next.half(h))
				fsub(old.half(h), next.half(h), next.half(h))
				fadd(beta, factor.half(h), factor.half(h))
				emit("VFMLS %v, %v, %v", own, old.half(h), factor.half(h))
			})
			multiplyBy(load(scaleRow, loaded))
			multiplyBy(factor)
			if docTilted {
				multiplyBy(load(docTiltRow, loaded))
			}
			if tilted {
				widen(tilts, loaded)
				inHalves(func(h int) { emit("VSHL $16, %v, %[1]v", loaded.half(h)) })
				multiplyBy(loaded)
			}
			inHalves(func(h int) {
				fmax(least, next.half(h), next.half(h))
				fadd(next.half(h), sum.half(h), sum.half(h))
			})
			emit("VST1.P %v, 32(%s)", next, weights)
		})
		addLanes(sum, norm)
		emit("FDIVS F%d, F%d, F%[1]d", norm, total)
		emit("FMOVS.P F%d, 4(%s)", norm, norms)
	})
}

func commit(name string, frozen bool) {
	begin(name, 112)
	emit("MOVD weights_base+56(FP), %s", weights)
	emit("MOVD norms_base+80(FP), %s", norms)
	broadcast("overshoot+104(FP)", overshoot)
	broadcast("stretch+108(FP)", stretchedBy)

	eachCell(func() {
		add := adder(frozen)
		emit("VLD1R.P 4(%s), [%v]", norms, norm)
		fmul(stretchedBy, norm, norm)
		eachVector(func() {
			load(weights, next)
			widen(psi, old)
			inHalves(func(h int) {
				back := factor.half(h)
				fmul(norm, next.half(h), next.half(h))
				fcvtns(next.half(h), next.half(h))
				mul(overshoot, old.half(h), back)
				emit("VUSHR $16, %v, %[1]v", back)
				uqsub(back, next.half(h), next.half(h)) // stops at 0
			})
			emit("VUZP1 V%d.H8, V%d.H8, V%d.H8", next.half(1), next.half(0), packed)
			emit("FMOVQ F%d, -16(%s)", packed, psi)
			inHalves(func(h int) { emit("VSUB %v, %v, %[2]v", old.half(h), next.half(h)) })
			add(next)
		})
	})
}

func tally() {
	begin("tallyNEON", 56)
	eachCell(func() {
		add := adder(false)
		eachVector(func() {
			widen(psi, next)
			add(next)
		})
	})
}

func exceeding() {
	const topics, lists, n = psi, tilts, norms
	const laneBits, first, step, list vector = 21, 22, 23, 24
	function("exceedingNEON", 112)
	emit("MOVD weights_base+0(FP), %s", weights)
	emit("MOVD weights_len+8(FP), %s", rowBytes)
	emit("LSL $2, %s", rowBytes)
	broadcast("least+24(FP)", least)
	emit("MOVD topics_base+32(FP), %s", topics)
	emit("MOVD docAhead_base+56(FP), %s", docRow)
	emit("MOVD wordAhead_base+80(FP), %s", wordRow)
	emit("MOVD $·setLanes(SB), %s", lists)
	emit("MOVD ZR, %s", n)
	emit("VMOVQ $0x0108010401020101, $0x0180014001200110, V%d", laneBits) // a lane's bit, and 1 in the high byte to count it
	emit("VMOVQ $0x0008000800080008, $0x0008000800080008, V%d", step)
	emit("VMOVI $0, V%d.B16", first)
	eachVector(func() {
		load(weights, next)
		inHalves(func(h int) { fcmgt(least, next.half(h), next.half(h)) })
		emit("VUZP1 V%d.H8, V%d.H8, V%d.H8", next.half(1), next.half(0), packed)
		emit("VAND V%d.B16, V%d.B16, V%[2]d.B16", laneBits, packed)
		emit("VADDV V%d.H8, V%[1]d", packed)
		emit("VMOV V%d.B[0], %s", packed, spare)
		emit("ADD %s<<4, %s, %[1]s", spare, lists)
		emit("VLD1 (%s), [V%d.H8]", spare, list)
		emit("VADD V%d.H8, V%d.H8, V%[2]d.H8", first, list)
		emit("ADD %s<<1, %s, %s", n, topics, spare)
		emit("VST1 [V%d.H8], (%s)", list, spare)
		emit("VMOV V%d.B[1], %s", packed, spare)
		emit("ADD %s, %s", spare, n)
		emit("VADD V%d.H8, V%d.H8, V%[2]d.H8", step, first)
		for _, row := range []string{docRow, wordRow} {
			emit("PRFM (%s), PLDL1KEEP", row)
			emit("ADD $32, %s", row)
		}
	})
	emit("MOVD %s, n+104(FP)", n)
	emit("RET")
}

func begin(name string, argumentBytes int) {
	function(name, argumentBytes)
	emit("MOVD c+0(FP), %s", counts)
	emit("MOVD cells_base+8(FP), %s", cell)
	emit("MOVD cells_len+16(FP), %s", cellsLeft)
	emit("MOVD psi_base+32(FP), %s", psi)
	emit("MOVD (Counts_Alpha+8)(%s), %s", counts, rowBytes)
	emit("LSL $2, %s", rowBytes)
}

func eachCell(body func()) {
	emit("CBZ %s, done", cellsLeft)
	label("cell")
	for _, r := range [][4]string{{"Cell_Doc", "Counts_Docs", docOffset, docRow}, {"Cell_Word", "Counts_Words", bytesLeft, wordRow}} {
		emit("MOVW %s(%s), %s", r[0], cell, r[2])
		emit("MUL %s, %s", rowBytes, r[2])
		row(r[1], r[2], r[3])
	}
	body()
	emit("ADD $Cell__size, %s", cell)
	emit("SUB $1, %s", cellsLeft)
	emit("CBNZ %s, cell", cellsLeft)
	label("done")
	emit("RET")
}

func eachVector(body func()) {
	emit("MOVD %s, %s", rowBytes, bytesLeft)
	label("vector")
	body()
	emit("SUB $32, %s", bytesLeft)
	emit("CBNZ %s, vector", bytesLeft)
}

func inHalves(body func(h int)) {
	body(0)
	body(1)
}

func row(table, offset, dst string) {
	emit("MOVD %s(%s), %s", table, counts, dst)
	emit("ADD %s, %s", offset, dst)
}

// adder returns code that adds the present cell's count times some whole numbers to its rows and to Moved,
// or to its document's row alone.
func adder(frozen bool) func(mass pair) {
	rows := []string{docRow, movedRow, wordRow}
	if frozen {
		rows = rows[:1]
	}
	emit("MOVD Counts_Moved(%s), %s", counts, movedRow)
	broadcast("Cell_Count("+cell+")", count)
	return func(mass pair) {
		inHalves(func(h int) { scvtf(mass.half(h), mass.half(h)) })
		for _, row := range rows {
			emit("VLD1 (%s), %v", row, loaded)
			inHalves(func(h int) {
				emit("VFMLA %v, %v, %v", count, mass.half(h), loaded.half(h))
			})
			emit("VST1.P %v, 32(%s)", loaded, row)
		}
	}
}

func load(row string, dst pair) pair {
	emit("VLD1.P 32(%s), %v", row, dst)
	return dst
}

// widen loads eight uint16s.
func widen(row string, dst pair) {
	emit("VLD1.P 16(%s), [V%d.H8]", row, packed)
	emit("VUXTL V%d.H4, %v", packed, dst.half(0))
	emit("VUXTL2 V%d.H8, %v", packed, dst.half(1))
}

func multiplyBy(p pair) { inHalves(func(h int) { fmul(p.half(h), next.half(h), next.half(h)) }) }

func broadcast(address string, dst vector) {
	emit("MOVWU %s, %s", address, spare)
	emit("VDUP %s, %v", spare, dst)
}

func constant(x float32, dst vector) {
	emit("MOVD $0x%08x, %s", math.Float32bits(x), spare)
	emit("VDUP %s, %v", spare, dst)
}

// addLanes sums a pair into the first lane of dst, in the order that the Go twin uses.
func addLanes(p pair, dst vector) {
	fadd(p.half(1), p.half(0), dst)
	emit("VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16", dst, packed)
	fadd(packed, dst, dst)
	faddp(dst, dst, dst)
}
