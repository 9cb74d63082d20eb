package posterior

import "github.com/regbayes/regbayes/fol"

// products evaluates sums of products over a part. A member is the pair (X, Y) of its expected
// factor and lead, and pairs combine as (X₁X₂, Y₁X₂ + X₁Y₂). What a member sees of the others is the
// running product before it times the stored one after it, so nothing is divided.
type products struct {
	*fol.Products
	merged
	own, after []product // members × terms
	before     []product // parts × terms: the product up to the cursor
	cursors    []cursor  // by part
}

type product struct{ x, y float64 }

func (a product) times(b product) product { return product{a.x * b.x, a.y*b.x + a.x*b.y} }

// A cursor says how much of a part's products is up to date.
type cursor struct {
	next  int32 // before covers the members below it; 0 if it must start again
	stale int32 // after is right from this member on
}

func newProducts(p *fol.Products) *products {
	return &products{
		Products: p, merged: newMerged(p.Merge), cursors: make([]cursor, p.Count),
		own: make([]product, len(p.Sites)*p.Terms), after: make([]product, len(p.Sites)*p.Terms), before: make([]product, p.Count*p.Terms),
	}
}

func (c *products) set(member int, q []float64) {
	var buffer [8]float64
	reduced, factor, lead := c.scratch(buffer[:]), c.Factors[c.FactorOf[member]], c.Leads[c.LeadOf[member]]
	c.reduce(reduced, q)
	for t := range c.Terms {
		var own product
		for class, p := range reduced {
			own.x += p * factor[t*c.size+class]
			own.y += p * lead[t*c.size+class]
		}
		c.own[member*c.Terms+t] = own
	}
	at := &c.cursors[c.Parts[member]]
	if at.stale = max(at.stale, int32(member)+1); int32(member) < at.next {
		at.next = 0
	}
}

// moveTo brings the products before and after a member up to date, and returns the former.
func (c *products) moveTo(member int) (before []product) {
	part, terms := int(c.Parts[member]), c.Terms
	at, end := &c.cursors[part], int(c.Starts[part+1])
	before = c.before[part*terms:][:terms]
	if at.next == 0 || int(at.next) > member {
		at.next = c.Starts[part]
		for t := range before {
			before[t] = product{1, c.Constants[part*terms+t]}
		}
	}
	for ; int(at.next) < member; at.next++ {
		for t := range before {
			before[t] = before[t].times(c.own[int(at.next)*terms+t])
		}
	}
	for ; int(at.stale) > member; at.stale-- {
		for m, t := int(at.stale)-1, 0; t < terms; t++ {
			if c.after[m*terms+t] = (product{x: 1}); m+1 < end {
				c.after[m*terms+t] = c.own[(m+1)*terms+t].times(c.after[(m+1)*terms+t])
			}
		}
	}
	return before
}

func (c *products) addTerm(member int, scale float64, dst []float64) {
	var buffer [8]float64
	term, factor, lead := c.scratch(buffer[:]), c.Factors[c.FactorOf[member]], c.Leads[c.LeadOf[member]]
	for t, before := range c.moveTo(member) {
		others := before.times(c.after[member*c.Terms+t])
		for class := range term {
			term[class] += factor[t*c.size+class]*others.y + lead[t*c.size+class]*others.x
		}
	}
	c.spread(dst, term, scale)
}

func (c *products) score(part int) (score float64) {
	for t := range c.Terms {
		all := product{1, c.Constants[part*c.Terms+t]}
		for m := int(c.Starts[part]); m < int(c.Starts[part+1]); m++ {
			all = all.times(c.own[m*c.Terms+t])
		}
		score += all.y
	}
	return score
}
