package kernel

import "slices"

// A Peak is one of the large entries of a ψ that keeps no others.
type Peak struct{ Topic, Mass uint16 }

// CommitPeaks is Commit for one cell whose ψ, psi, is 0 but for the old peaks. It appends to next the entries
// that exceed least, scaled to sum to a Unit. psi is not updated. It starts to fetch the rows of the cell ahead.
func (c *Counts) CommitPeaks(cell, ahead Cell, old, next []Peak, psi []uint16, weights []float32, norm, overshoot float32, least uint16) []Peak {
	fraction, stretch := overshootOf(overshoot)
	norm *= stretch
	doc, word := c.rows(ahead)
	c.topics = slices.Grow(c.topics, len(c.Alpha))
	topics := c.topics[:exceeding(weights[:len(c.Alpha)], float32(least)/norm, c.topics[:len(c.Alpha)], doc, word)]

	next = slices.Grow(next, len(topics))
	peaks, kept := next[len(next):][:len(topics)], 0
	for _, k := range topics {
		mass := stepped(psi[k], weights[k], norm, fraction)
		if peaks[kept] = (Peak{k, mass}); mass > least {
			kept++
		}
	}
	normalise(peaks[:kept])
	c.addPeaks(cell, -cell.Count, old)
	c.addPeaks(cell, cell.Count, peaks[:kept])
	return next[:len(next)+kept]
}

func normalise(peaks []Peak) {
	sum := 0
	for _, p := range peaks {
		sum += int(p.Mass)
	}
	scale := Unit / float32(sum)
	for i, p := range peaks {
		peaks[i].Mass = uint16(scale * float32(p.Mass))
	}
}

// TallyPeaks is Tally for one cell.
func (c *Counts) TallyPeaks(cell Cell, peaks []Peak) { c.addPeaks(cell, cell.Count, peaks) }

func (c *Counts) addPeaks(cell Cell, count float32, peaks []Peak) {
	doc, word := c.rows(cell)
	for _, p := range peaks {
		c.add(doc, word, int(p.Topic), count*float32(p.Mass))
	}
}

// exceedingGo lists in topics, which is as long, where weights exceed least, and returns how many do.
// Its twins also fetch two rows, and may write beyond the list.
func exceedingGo(weights []float32, least float32, topics []uint16, _, _ []float32) (n int) {
	for k, weight := range weights {
		if weight > least {
			topics[n], n = uint16(k), n+1
		}
	}
	return n
}

// setLanes lists the bits of each byte.
//
//nolint:unused // the assembly reads it
var setLanes = func() (lists [1 << Lanes][Lanes]uint16) {
	for mask := range lists {
		list := lists[mask][:0]
		for lane := range uint16(Lanes) {
			if mask>>lane&1 == 1 {
				list = append(list, lane)
			}
		}
	}
	return lists
}()
