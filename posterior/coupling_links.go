package posterior

import (
	"math/rand/v2"
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// particles is the number of joint outcomes over which a link without a table is averaged.
const particles = 16

// links evaluates listed groundings. One with a table is exact. One without is averaged over
// particles: each member holds fixed random numbers, which its q turns into outcomes.
type links struct {
	*fol.Links
	merged
	q        []float64 // members × classes
	byMember [][]int32
	byPart   [][]int32
	untabled bool
	draws    []int32 // members × particles
	joint    []int32
}

func newLinks(l *fol.Links) *links {
	c := &links{Links: l, merged: newMerged(l.Merge), byMember: make([][]int32, len(l.Sites)), byPart: make([][]int32, l.Count)}
	c.q = make([]float64, len(l.Sites)*c.size)
	for i, link := range l.Links {
		part := l.Parts[link.Members[0]]
		c.byPart[part], c.untabled = append(c.byPart[part], int32(i)), c.untabled || link.Table == nil
		for _, m := range link.Members {
			c.byMember[m] = append(c.byMember[m], int32(i))
		}
	}
	if c.untabled {
		c.draws = make([]int32, len(l.Sites)*particles)
	}
	return c
}

func (c *links) set(member int, q []float64) {
	own := c.q[member*c.size:][:c.size]
	c.reduce(own, q)
	if !c.untabled {
		return
	}
	random := rand.New(rand.NewPCG(uint64(c.Sites[member]), 0))
	class, below, offset := 0, own[0], random.Float64()
	for rank, particle := range random.Perm(particles) { // stratified, and shuffled against the other members
		for class < c.size-1 && (float64(rank)+offset)/particles >= below {
			class++
			below += own[class]
		}
		c.draws[member*particles+particle] = int32(class)
	}
}

// expect adds a link's expected score to term[class], given that the member at one of
// its places has that class. With place −1 it adds the plain expectation to term[0].
func (c *links) expect(link *fol.Link, place int, term []float64) {
	if link.Table == nil {
		c.average(link, place, term)
		return
	}
	if place < 0 {
		term[0] += link.Weight * link.Table.Usual
	}
	for i, score := range link.Table.Extras {
		given := int32(0)
		for at, class := range link.Table.Outcomes[i*len(link.Members):][:len(link.Members)] {
			if at == place {
				given = class
			} else {
				score *= c.q[int(link.Members[at])*c.size+int(class)]
			}
		}
		term[given] += link.Weight * score
	}
}

func (c *links) average(link *fol.Link, place int, term []float64) {
	for particle := range particles {
		c.joint = c.joint[:0]
		for _, m := range link.Members {
			c.joint = append(c.joint, c.draws[int(m)*particles+particle])
		}
		for class := range term {
			if place >= 0 {
				c.joint[place] = int32(class)
			}
			term[class] += link.Weight / particles * c.Score(link, c.joint)
		}
	}
}

func (c *links) addTerm(member int, scale float64, dst []float64) {
	term := make([]float64, c.size)
	for _, i := range c.byMember[member] {
		link := &c.Links.Links[i]
		c.expect(link, slices.Index(link.Members, int32(member)), term)
	}
	c.spread(dst, term, scale)
}

func (c *links) score(part int) float64 {
	var score [1]float64
	for _, i := range c.byPart[part] {
		c.expect(&c.Links.Links[i], -1, score[:])
	}
	return score[0]
}

func (c *links) work() (steps float64) {
	for _, link := range c.Links.Links {
		if n := float64(len(link.Members)); link.Table == nil {
			steps += n * n * float64(c.size) * particles
		} else {
			steps += n * (1 + n*float64(len(link.Table.Extras))/8)
		}
	}
	return steps
}
