package kernel

// A Packed is the right-hand factor of a product, laid out as products read it: one panel of
// columns after another. A large one may be rounded to 16 bits, as rounded.go describes.
type Packed struct {
	data                        []float32
	depth, panels               int
	rounded, halving, backwards bool
}

// Resize makes room for a factor of depth × cols.
func (p *Packed) Resize(depth, cols int) {
	p.depth, p.panels, p.rounded = depth, Panels(cols), min(depth, cols) >= roundFrom
	p.data = grown(p.data, p.panels*p.panelSize())
}

func (p Packed) panelSize() int { return Pad(p.depth) * Panel }

func (p Packed) panel(i int) []float32 { return p.data[i*p.panelSize():][:p.panelSize()] }

// Panels returns the number of panels.
func (p Packed) Panels() int { return p.panels }

// Slice returns the panels from start up to end.
func (p Packed) Slice(start, end int) Packed {
	p.data, p.panels = p.data[start*p.panelSize():], end-start
	return p
}

// Turned returns the same factor for the n-th of several products in a row. Every other one takes the
// panels last first, while those are still in a cache that cannot hold them all.
func (p Packed) Turned(n int) Packed {
	p.backwards = n%2 == 1
	return p
}

// Halving returns the same factor, for products whose results may be kept in 16 bits if it is rounded
// itself. Only [MaxPool] can read those.
func (p Packed) Halving() Packed {
	p.halving = p.rounded
	return p
}

// Halves reports whether they are.
func (p Packed) Halves() bool { return p.halving }

// Width returns how many of a result's float32 columns hold so many of the factor's.
func (p Packed) Width(cols int) int {
	if p.halving {
		return (cols + 1) / 2
	}
	return cols
}

// Set makes m the factor.
func (p *Packed) Set(m Matrix) {
	p.Resize(m.Rows, m.Cols)
	for j := range p.panels {
		p.CopyPanel(j, m)
	}
}

// CopyPanel takes one panel from m, which is the whole factor.
func (p Packed) CopyPanel(j int, m Matrix) {
	panel, columns := p.panel(j), m.Data[j*Panel:][:(p.depth-1)*m.Stride+Panel]
	if p.rounded {
		roundPanel(panel, columns, m.Stride, p.depth)
		return
	}
	for i := range p.depth {
		*(*[Panel]float32)(panel[i*Panel:]) = [Panel]float32(columns[i*m.Stride:])
	}
}

// SetPanel makes the rows of m, at most Panel of them, the columns of one panel.
func (p Packed) SetPanel(j int, m Matrix) {
	panel, i := p.panel(j), 0
	if m.Rows < Panel {
		clear(panel)
	}
	for ; i+Lanes <= m.Rows; i += Lanes {
		transpose(panel[i:], m.Data[i*m.Stride:][:(Lanes-1)*m.Stride+Pad(p.depth)], m.Stride, Pad(p.depth))
	}
	for ; i < m.Rows; i++ {
		for k, x := range m.Row(i) {
			panel[k*Panel+i] = x
		}
	}
	if p.rounded {
		roundPanel(panel, panel, Panel, p.depth)
	}
}

// transposeGo makes Lanes rows of src the first columns of a panel.
func transposeGo(dst, src []float32, stride, depth int) {
	for i := range Lanes {
		for k, x := range src[i*stride:][:depth] {
			dst[k*Panel+i] = x
		}
	}
}
