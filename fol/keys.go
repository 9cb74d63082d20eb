package fol

import (
	"math"
	"math/bits"
)

// keys compiles a condition that holds only where something of these variables equals something of
// those, as a number for each side; a missing value is NaN. It returns nil for any other condition.
func (c *compiler) keys(cond condition, these, those []*variable) (a, b numberFunc) {
	counterpart := cond.isCall("counterpart") && cond.value == 0
	if !cond.isEquality() && !counterpart {
		return nil, nil
	}
	left, right := cond.args[0], cond.args[1]
	for range 2 {
		if c.dependsOnlyOn(left, these...) && c.dependsOnlyOn(right, those...) && !c.dependsOnlyOn(left) && !c.dependsOnlyOn(right) {
			if counterpart {
				return c.listPlace(left), c.listPlace(right)
			}
			return c.keyPair(left, right)
		}
		left, right = right, left
	}
	return nil, nil
}

func (c *compiler) keyPair(left, right *node) (a, b numberFunc) {
	switch l, r := left.kind(), right.kind(); {
	case l.isSort() && r.isSort():
		wider := l // "i in d" is doc(i) = d
		if l == tokenSort || r == documentSort {
			wider = r
		}
		return c.placeKey(left, wider), c.placeKey(right, wider)
	case l.isText() && r.isText():
		numbers := map[string]int{}
		if a, b = c.textKey(left, right, numbers), c.textKey(right, left, numbers); a != nil && b != nil {
			return a, b
		}
	case (l == numberKind || r == numberKind) && l != setKind && r != setKind:
		return c.observe(left, c.number), c.observe(right, c.number)
	}
	return nil, nil
}

func (c *compiler) placeKey(n *node, sort kind) numberFunc {
	if n.kind() == sort {
		return asNumber(c.place(n, sort))
	}
	return asNumber(c.holderOf(n, sort))
}

// textKey returns nil where a cell holds a list, which equals several things.
func (c *compiler) textKey(n, other *node, numbers map[string]int) numberFunc {
	values, index := c.texts(n, other)
	keys := make([]float64, len(values))
	for i, texts := range values {
		switch len(texts) {
		case 0:
			keys[i] = math.NaN()
		case 1:
			keys[i] = float64(intern(numbers, texts[0]))
		default:
			return nil
		}
	}
	return cellValue(keys, index, math.NaN())
}

// listPlace is the key that a token shares with its counterparts.
func (c *compiler) listPlace(n *node) numberFunc {
	token := c.place(n, tokenSort)
	return func(e *env) float64 {
		if at := token(e); at != nowhere && c.docs.Counterparts()[at] >= 0 {
			return float64(c.docs.Counterparts()[at])
		}
		return math.NaN()
	}
}

// missingKey is the hash of keys of which one is missing. They equal no others.
const missingKey = 0

// hashOf mixes keys into one number. Unequal keys may share it, so their conditions are still tested.
func hashOf(keys []numberFunc, e *env) (hash uint64) {
	const golden = 0x9e3779b97f4a7c15
	for _, key := range keys {
		x := key(e)
		if math.IsNaN(x) {
			return missingKey
		}
		hash = bits.RotateLeft64(hash, 31)*golden + bits.Reverse64(math.Float64bits(x+0)) // −0 is 0
	}
	return hash<<1 | 1
}

// indexBy sorts a variable's values by the hash of their keys.
func (c *compiler) indexBy(keys []numberFunc, v *variable, values options) map[uint64][]int32 {
	index, e := map[uint64][]int32{}, c.newEnv()
	for i := range values.count() {
		e.vars[v.slot] = values.at(i)
		if hash := hashOf(keys, e); hash != missingKey {
			index[hash] = append(index[hash], int32(values.at(i)))
		}
	}
	return index
}
