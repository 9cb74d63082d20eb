package posterior_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/posterior"
)

// A classifier has scored three messages as (ham, spam), and we know that at
// least half of such messages are spam.
func Example() {
	messages := posterior.Group{
		Outcomes: 2,
		P:        []float64{0.9, 0.1, 0.7, 0.3, 0.4, 0.6},
		Terms:    []posterior.Term{{Rule: 0, Values: []float64{0, 1.0 / 3}}}, // the share of spam
	}
	atLeastHalf := dual.Constraint{Lo: 0.5, Hi: math.Inf(1), Box: math.Inf(1)}

	projection, err := posterior.Project(context.Background(), []posterior.Group{messages}, []dual.Constraint{atLeastHalf}, dual.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("share %.2f, q %.2f\n", projection.Expectations[0], projection.Q(0, nil))
	// Output: share 0.50, q [0.79 0.21 0.49 0.51 0.22 0.78]
}
