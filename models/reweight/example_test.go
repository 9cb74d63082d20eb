package reweight_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/reweight"
)

// Five draws of an effect that cannot be negative, and that is probably under 1.
func Example() {
	draws := reweight.Draws{Parameters: []fol.Parameter{{Name: "effect", Values: []float64{-0.3, 0.4, 0.8, 1.1, 1.9}}}}
	rules, err := fol.Parse("expert.rules", `
		rule positive: draw.effect > 0
		rule small:    draw.effect < 1   share >= 0.8`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := reweight.Apply(context.Background(), draws, rules)
	if err != nil {
		log.Fatal(err)
	}
	effect := result.Parameters[0]
	fmt.Printf("weights %.2f, mean %.2f, sd %.2f to %.2f\n", result.Weights, effect.After.Mean, effect.Before.SD, effect.After.SD)
	// Output: weights [0.00 0.40 0.40 0.10 0.10], mean 0.78, sd 0.73 to 0.44
}
