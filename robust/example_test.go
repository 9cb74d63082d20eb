package robust_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/robust"
)

func Example() {
	var answers []robust.Answer
	for m, beliefs := range [][2]float64{{0.9, 0.1}, {0.9, 0.9}, {1, 0.5}, {0.8, 0.3}, {0.9, 1}, {0.1, 0.7}} {
		rater := fmt.Sprint("r", m+1)
		answers = append(answers,
			robust.Answer{Rule: "sound", Rater: rater, Belief: beliefs[0]},
			robust.Answer{Rule: "disputed", Rater: rater, Belief: beliefs[1]})
	}
	judgement, err := robust.Judge(context.Background(), answers, robust.Config{})
	if err != nil {
		log.Fatal(err)
	}
	sound, disputed := judgement.Rules[0], judgement.Rules[1]
	fmt.Printf("%t at %.2f; %t\n", sound.Trusted(), sound.Consensus, disputed.Trusted())
	// Output: true at 0.90; false
}
