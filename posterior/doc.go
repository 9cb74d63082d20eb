// Package posterior projects a model's distribution p onto rules, giving the
// nearest distribution q that obeys them: q ∝ p·exp(Σ μ·f), with one feature f
// and one multiplier μ for each rule.
//
// Here p is a product of independent finite factors, such as the rows of a
// classifier's output, the tokens of a topic model, or one pile of posterior
// draws. [Project] solves for q exactly. A [Tracker] keeps the multipliers up
// to date while a model's p is still changing. [Table.Apply] puts grounded rules
// on a classifier's or tagger's probabilities, where rules may also link sites.
package posterior
