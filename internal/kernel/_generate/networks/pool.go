package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const sliceBytes = 24

// pool raises the best scores of 1 to poolVectors vectors of filters, from rows whose values take so many bytes.
func pool(name string, valueBytes int) {
	TEXT(name, NOSPLIT, "func(best []float32, winners []int32, bias []float32, rows [][]float32, scales []float32, column, width, filters int)")
	window := AllocLocal(vectorBytes) // its number, in every lane
	VMOVUPS(zeros(1)[0], window)
	filters := length("best")
	for vectors := poolVectors; vectors > 0; vectors-- {
		label := fmt.Sprint("vectors", vectors)
		CMPQ(filters, U8(vectors*lanes))
		JNE(LabelRef(label + "_not"))
		poolWindows(label, vectors, valueBytes, window)
		Label(label + "_not")
	}
	RET()
}

func poolWindows(label string, vectors, valueBytes int, window Mem) {
	const lookAhead = 12 // rows, which are scattered over more memory than a cache holds
	bias, rows, scales, windows, winners := pointer("bias"), pointer("rows"), pointer("scales"), length("scales"), pointer("winners")
	first, tapBytes, lastRow := Load(Param("column"), GP64()), Load(Param("filters"), GP64()), length("rows")
	IMUL3Q(U8(valueBytes), first, first)
	IMUL3Q(U8(valueBytes), tapBytes, tapBytes)
	IMUL3Q(U8(sliceBytes), lastRow, lastRow)
	LEAQ(Mem{Base: rows, Index: lastRow, Scale: 1, Disp: -sliceBytes}, lastRow)
	best := loadAll(pointer("best"), vectors)
	repeat(label+"_window", windows, func() {
		tap, column, ahead, taps, sums := GP64(), GP64(), GP64(), Load(Param("width"), GP64()), loadAll(bias, vectors)
		MOVQ(rows, tap)
		MOVQ(first, column)
		LEAQ(Mem{Base: rows, Disp: lookAhead * sliceBytes}, ahead)
		CMPQ(ahead, lastRow)
		CMOVQHI(lastRow, ahead)
		MOVQ(Mem{Base: ahead}, ahead)
		repeat(label+"_tap", taps, func() {
			for at := 0; at < vectors*lanes*valueBytes+cacheLine/2; at += cacheLine {
				PREFETCHT0(Mem{Base: ahead, Index: column, Scale: 1, Disp: at})
			}
			row := GP64()
			MOVQ(Mem{Base: tap}, row)
			ADDQ(column, row)
			for i, sum := range sums {
				var term Op = Mem{Base: row, Disp: i * lanes * valueBytes}
				if valueBytes == 2 {
					wide := YMM()
					VCVTPH2PS(term, wide)
					term = wide
				}
				VADDPS(term, sum, sum)
			}
			ADDQ(U8(sliceBytes), tap)
			ADDQ(tapBytes, column)
		})
		scale := YMM()
		VBROADCASTSS(Mem{Base: scales}, scale)
		for _, sum := range sums {
			VMULPS(scale, sum, sum)
		}
		TESTQ(winners, winners)
		JZ(LabelRef(label + "_raise"))
		number := load(window)
		for i, sum := range sums { // a later window has a greater number
			wins := YMM()
			VCMPPS(U8(0x1e), best[i], sum, wins) // greater
			VPAND(number, wins, wins)
			VPMAXSD(vectorAt(winners, i), wins, wins)
			VMOVUPS(wins, vectorAt(winners, i))
		}
		VPADDD(literal(math.Float32frombits(1)), number, number)
		VMOVUPS(number, window)
		Label(label + "_raise")
		for i, sum := range sums {
			VMAXPS(sum, best[i], best[i])
		}
		ADDQ(U8(sliceBytes), rows)
		ADDQ(U8(4), scales)
	})
	out := pointer("best")
	for i := range best {
		VMOVUPS(best[i], vectorAt(out, i))
	}
	end()
}
