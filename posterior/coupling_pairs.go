package posterior

import (
	"github.com/regbayes/regbayes/fol"
)

// pairs evaluates every pair of a part from S, the sum of q over its members of each kind: a pair
// of kinds with table M scores SᵀMS′, less what each member would score with itself.
type pairs struct {
	*fol.Pairs
	merged
	q       []float64 // members × classes
	sums    []float64 // parts × kinds × classes
	self    []float64 // by member: qᵀMq
	selves  []float64 // by part: their sum
	usual   []float64 // by part: what its pairs score apart from the exceptions
	entries [][]entry // by kind
}

// An entry is an exception in M + Mᵀ: one class of a member against one of another's, of some kind.
type entry struct {
	own, other int32   // classes
	sum        int32   // the other's place in a part's sums
	alike      float64 // 1 if the two are of one kind, so that the member is itself in that sum
	score      float64
}

func newPairs(p *fol.Pairs) *pairs {
	c := &pairs{Pairs: p, merged: newMerged(p.Merge), entries: make([][]entry, len(p.Tables))}
	kinds := len(p.Tables)
	c.q, c.sums = make([]float64, len(p.Sites)*c.size), make([]float64, p.Count*kinds*c.size)
	c.self, c.selves, c.usual = make([]float64, len(p.Sites)), make([]float64, p.Count), make([]float64, p.Count)
	counts := make([]float64, p.Count*kinds)
	for m, part := range p.Parts {
		counts[int(part)*kinds+int(p.Kinds[m])]++
	}
	for a, tables := range p.Tables {
		for b, table := range tables {
			if table == nil {
				continue
			}
			for i, extra := range table.Extras {
				c.addEntry(a, b, table.Outcomes[2*i], table.Outcomes[2*i+1], extra)
				c.addEntry(b, a, table.Outcomes[2*i+1], table.Outcomes[2*i], extra)
			}
			for part := range c.usual {
				c.usual[part] += table.Usual * counts[part*kinds+a] * (counts[part*kinds+b] - indicator(a == b))
			}
		}
	}
	for kind, entries := range c.entries {
		c.entries[kind] = combined(entries)
	}
	return c
}

// combined adds up the entries for one pair of classes: a symmetric table has each twice.
func combined(entries []entry) (distinct []entry) {
	places := map[[2]int32]int{}
	for _, e := range entries {
		if i, ok := places[[2]int32{e.own, e.sum}]; ok {
			distinct[i].score += e.score
		} else {
			places[[2]int32{e.own, e.sum}], distinct = len(distinct), append(distinct, e)
		}
	}
	return distinct
}

func (c *pairs) addEntry(kind, otherKind int, own, other int32, score float64) {
	c.entries[kind] = append(c.entries[kind], entry{own, other, int32(otherKind*c.size) + other, indicator(kind == otherKind), score})
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (c *pairs) sumsOf(part int32) []float64 {
	n := len(c.entries) * c.size
	return c.sums[int(part)*n:][:n]
}

func (c *pairs) set(member int, q []float64) {
	own, part, kind := c.q[member*c.size:][:c.size], c.Parts[member], int(c.Kinds[member])
	sum := c.sumsOf(part)[kind*c.size:][:c.size]
	for class, p := range own {
		sum[class] -= p
	}
	c.reduce(own, q)
	for class, p := range own {
		sum[class] += p
	}
	self := 0.0
	for _, e := range c.entries[kind] {
		self += e.alike * e.score * own[e.own] * own[e.other]
	}
	c.selves[part], c.self[member] = c.selves[part]+self-c.self[member], self
}

func (c *pairs) addTerm(member int, scale float64, dst []float64) {
	own, sums, first := c.q[member*c.size:][:c.size], c.sumsOf(c.Parts[member]), 0.0
	for _, e := range c.entries[c.Kinds[member]] {
		term := scale * e.score * (sums[e.sum] - e.alike*own[e.other])
		if e.own == 0 {
			first += term
			continue
		}
		for _, k := range c.Classes[e.own] {
			dst[k] += term
		}
	}
	for i := 0; first != 0 && i < len(c.named); i++ {
		dst[c.named[i].outcome] -= first
	}
}

func (c *pairs) score(part int) float64 {
	sums, twice := c.sumsOf(int32(part)), -c.selves[part]
	for kind, entries := range c.entries {
		for _, e := range entries {
			twice += e.score * sums[kind*c.size+int(e.own)] * sums[e.sum]
		}
	}
	return c.usual[part] + twice/2
}
