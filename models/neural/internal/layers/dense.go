package layers

import (
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// Dense is the layer out = in·Wᵀ + bias.
type Dense struct {
	W       *Tensor // outputs × inputs
	Bias    *Tensor // nil for none
	MaxNorm float32 // if set, each step shrinks longer rows of W to this length

	forward kernel.Packed // Wᵀ

	backward, input kernel.Packed   // W and the inputs, during a backward pass
	gradients       []kernel.Matrix // by worker: one panel of rows
	biasRow         kernel.Matrix
	everyRow        []kernel.Term
}

// NewDense declares a layer with a bias.
func NewDense(w *Weights, name string, inputs, outputs int) *Dense {
	return &Dense{W: w.Declare(name, outputs, inputs), Bias: w.Declare(name+".bias", 1, outputs)}
}

// Pack prepares the weights for use. Backward passes keep them prepared.
func (d *Dense) Pack() {
	d.forward.Resize(d.W.Cols, d.W.Rows)
	for j := range d.forward.Panels() {
		d.repack(j)
	}
}

func (d *Dense) repack(panel int) {
	d.forward.SetPanel(panel, d.W.Slice(panel*kernel.Panel, (panel+1)*kernel.Panel))
}

func (d *Dense) bias() []float32 {
	if d.Bias == nil {
		return nil
	}
	return d.Bias.Data
}

// Apply is Forward on the calling goroutine. Both leave the layer as it is.
func (d *Dense) Apply(out *kernel.Matrix, in kernel.Matrix) {
	out.Resize(in.Rows, d.W.Rows)
	kernel.Mul(*out, in, d.forward, d.bias())
}

// Forward computes the outputs for each row of in.
func (d *Dense) Forward(team *parallel.Team, out *kernel.Matrix, in kernel.Matrix) {
	out.Resize(in.Rows, d.W.Rows)
	product(team, *out, in, d.forward, d.bias())
}

// product is [kernel.Mul] on a team, in blocks of rows. It divides a wide, low result by columns first, so
// that each worker keeps its own part of b in its cache. Each part rounds a again, so they are few.
func product(team *parallel.Team, c, a kernel.Matrix, b kernel.Packed, bias []float32) {
	const wide, tall, rowsAtOnce = 8, 1000, 24
	parts, rows := 1, rowsAtOnce*min(1+a.Rows/tall, 6)
	if b.Panels() >= wide && a.Rows <= tall {
		parts, rows = min(2*team.Size(), b.Panels()), 2*rowsAtOnce
	}
	blocks := (a.Rows + rows - 1) / rows
	team.Each(parts*blocks, func(_, i int) {
		part, first, bias := i/blocks, i%blocks*rows, bias
		start, end := part*b.Panels()/parts, (part+1)*b.Panels()/parts
		if bias != nil {
			bias = bias[start*kernel.Panel:]
		}
		c := c.Slice(first, first+rows).Columns(b.Width(start*kernel.Panel), b.Width(end*kernel.Panel))
		kernel.Mul(c, a.Slice(first, first+rows), b.Slice(start, end), bias)
	})
}

// Backward sets dIn from dOut, and then updates the layer.
func (d *Dense) Backward(team *parallel.Team, o Optimiser, dIn *kernel.Matrix, dOut, in kernel.Matrix) {
	dIn.Resize(dOut.Rows, d.W.Cols)
	team.Each(2, func(_, i int) {
		if i == 0 {
			d.backward.Set(d.W.Matrix)
		} else {
			d.hold(team, in)
		}
	})
	product(team, *dIn, dOut, d.backward, nil)
	team.Each(d.forward.Panels()+1, func(worker, j int) {
		if j < d.forward.Panels() {
			d.learn(o, worker, j, dOut)
		} else {
			d.learnBias(o, dOut)
		}
	})
}

// hold keeps the inputs for learn.
func (d *Dense) hold(team *parallel.Team, in kernel.Matrix) {
	d.input.Set(in)
	d.gradients = ByWorker(d.gradients, team)
}

// learn updates the rows of W for one panel of outputs. Their gradient is dOutᵀ·in.
func (d *Dense) learn(o Optimiser, worker, panel int, dOut kernel.Matrix) {
	first, gradient := panel*kernel.Panel, &d.gradients[worker]
	dOut = dOut.Columns(first, first+kernel.Panel)
	gradient.Resize(dOut.Cols, d.W.Cols)
	kernel.MulTransposed(*gradient, dOut, d.input)
	for i := range gradient.Rows {
		if o.Update(d.W, first+i, gradient.Padded(i)); d.MaxNorm > 0 {
			row := blas32.Vector{N: d.W.Cols, Data: d.W.Row(first + i), Inc: 1}
			if norm := blas32.Nrm2(row); norm > d.MaxNorm {
				blas32.Scal(d.MaxNorm/norm, row)
			}
		}
	}
	d.repack(panel)
}

func (d *Dense) learnBias(o Optimiser, dOut kernel.Matrix) {
	for len(d.everyRow) < dOut.Rows {
		d.everyRow = append(d.everyRow, kernel.Term{Row: int32(len(d.everyRow)), Weight: 1})
	}
	d.biasRow.Resize(1, dOut.Cols)
	kernel.Combine(d.biasRow.Data, dOut, d.everyRow[:dOut.Rows])
	o.Update(d.Bias, 0, d.biasRow.Data)
}
