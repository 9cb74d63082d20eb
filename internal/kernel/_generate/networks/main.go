// Command networks writes the AVX2 twins of the loops that package kernel has for neural networks.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These mirror package kernel, whose tests compare the two.
const (
	lanes       = 8
	vectorBytes = 4 * lanes
	panel       = 16
	tileRows    = 6
	poolVectors = 7
	cacheLine   = 64
)

func main() {
	ConstraintExpr("!noasm")
	for rows := 1; rows <= tileRows; rows++ {
		floatTile(rows)
		roundedTile(rows)
		halvingTile(rows)
	}
	roundRow()
	roundPanel()
	transpose()
	combine()
	prefetch()
	pool("poolAVX2", 4)
	pool("poolHalvesAVX2", 2)
	adadelta()
	lstm()
	lstmBackward()
	Generate()
}

func pointer(slice string) Register { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register  { return Load(Param(slice).Len(), GP64()) }

// bytesOf loads a parameter that counts float32 values, as bytes.
func bytesOf(param string) Register {
	r := Load(Param(param), GP64())
	SHLQ(U8(2), r)
	return r
}

// splat returns a vector with a float32 parameter in every lane.
func splat(param string) VecVirtual {
	resolved, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(resolved.Addr, v)
	return v
}

var literals = map[uint32]Mem{}

// literal returns a vector in memory with x in every lane.
func literal(x float32) Mem {
	bits := math.Float32bits(x)
	if _, ok := literals[bits]; !ok {
		literals[bits] = GLOBL(fmt.Sprintf("lanes%08x", bits), RODATA|NOPTR)
		for i := range lanes / 2 {
			DATA(8*i, U64(uint64(bits)<<32|uint64(bits)))
		}
	}
	return literals[bits]
}

func load(from Op) VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

// loadAll returns the first n vectors from base.
func loadAll(base Register, n int) []VecVirtual {
	vectors := make([]VecVirtual, n)
	for i := range vectors {
		vectors[i] = load(vectorAt(base, i))
	}
	return vectors
}

func zeros(n int) []VecVirtual {
	vectors := make([]VecVirtual, n)
	for i := range vectors {
		vectors[i] = YMM()
		VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

// vectorAt addresses the i-th vector from base.
func vectorAt(base Register, i int) Mem { return Mem{Base: base, Disp: i * vectorBytes} }

// repeat runs body as many times as count says, which is at least once, and leaves count at 0.
func repeat(label string, count Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

// eachVector runs body along slices of n values, which is a positive number of whole vectors.
func eachVector(label string, n Register, body func(at func(slice Register) Mem)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(func(slice Register) Mem { return Mem{Base: slice, Index: i, Scale: 4} })
	ADDQ(U8(lanes), i)
	CMPQ(i, n)
	JB(LabelRef(label))
}

func end() {
	VZEROUPPER()
	RET()
}
