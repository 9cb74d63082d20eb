package project_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/project"
)

func Example() {
	rules, err := fol.Parse("loans.rules", `rule minors: forall d: d.age < 18 -> label(d) != "approve" hard`)
	if err != nil {
		log.Fatal(err)
	}
	in := project.Input{
		Classes: []string{"approve", "review", "refuse"},
		P: []float64{
			0.6, 0.3, 0.1,
			0.6, 0.3, 0.1,
		},
		Rows: corpus.Rows{Columns: []string{"age"}, Cells: [][]string{{"34", "16"}}},
	}
	r, err := project.Apply(context.Background(), in, rules, project.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", r.Q)
	fmt.Println(in.Classes[r.Predicted[1]], "because of", r.Rules[r.Because(1)[0]].Name)
	// Output:
	// [0.60 0.30 0.10 0.00 0.75 0.25]
	// review because of minors
}
