//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA { // every such processor has F16C too
		tiles = [tileRows]tile{tile1AVX2, tile2AVX2, tile3AVX2, tile4AVX2, tile5AVX2, tile6AVX2}
		roundedTiles = [tileRows]tile{roundedTile1AVX2, roundedTile2AVX2, roundedTile3AVX2, roundedTile4AVX2, roundedTile5AVX2, roundedTile6AVX2}
		halvingTiles = [tileRows]tile{halvingTile1AVX2, halvingTile2AVX2, halvingTile3AVX2, halvingTile4AVX2, halvingTile5AVX2, halvingTile6AVX2}
		roundFrom, roundRow, roundPanel = 64, roundRowAVX2, roundPanelAVX2
		transpose, combine, maxPool, prefetch = transposeAVX2, combineAVX2, maxPoolAVX2, prefetchAVX2
		adadelta, lstm, lstmBackward = adadeltaAVX2, lstmAVX2, lstmBackwardAVX2
	}
}

// maxPoolAVX2 takes as many filters at a time as the registers hold. The last lot may overlap the one before.
func maxPoolAVX2(best []float32, winners []int32, rows [][]float32, scales []float32, f Filters) {
	const most = 7 * Lanes
	filters, pool := len(f.Bias), poolAVX2
	if f.Halved {
		pool = poolHalvesAVX2
	}
	if filters < Lanes {
		maxPoolGo(best, winners, rows, scales, f)
		return
	}
	for end := 0; end < filters; {
		n := min(most, Pad(filters-end), filters/Lanes*Lanes)
		end = min(end+n, filters)
		start := end - n
		pool(best[start:end], winners[min(start, len(winners)):], f.Bias[start:], rows, scales, f.Column+start, f.Width, filters)
	}
}

//go:noescape
func tile1AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func tile2AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func tile3AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func tile4AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func tile5AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func tile6AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile1AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile2AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile3AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile4AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile5AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundedTile6AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile1AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile2AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile3AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile4AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile5AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func halvingTile6AVX2(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

//go:noescape
func roundRowAVX2(dst, src []float32) (unit float32)

//go:noescape
func roundPanelAVX2(dst, src []float32, stride, depth int)

//go:noescape
func transposeAVX2(dst, src []float32, stride, depth int)

//go:noescape
func combineAVX2(dst, rows []float32, stride int, terms []Term)

//go:noescape
func poolHalvesAVX2(best []float32, winners []int32, bias []float32, rows [][]float32, scales []float32, column, width, filters int)

//go:noescape
func poolAVX2(best []float32, winners []int32, bias []float32, rows [][]float32, scales []float32, column, width, filters int)

//go:noescape
func adadeltaAVX2(weights, squares, steps, gradient []float32, decay, rate float32)

//go:noescape
func lstmAVX2(gates, input, recurrent, previous, memory, squashed, hidden, next []float32)

//go:noescape
func lstmBackwardAVX2(gates, previous, squashed, dOut, dHidden, dMemory []float32)

//go:noescape
func prefetchAVX2(values []float32)
