package survey_test

import (
	"fmt"
	"log"

	"github.com/regbayes/regbayes/robust/survey"
)

func Example() {
	s, err := survey.Read([]string{"testdata/form.csv"}, survey.Options{Scale: survey.Scale{Never: 1, Always: 5}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Answers)
	// Output: [{roads r1@example.org 1} {bins r1@example.org 0.75} {roads r2@example.org 0.5}]
}
