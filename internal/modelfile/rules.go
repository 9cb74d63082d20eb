package modelfile

import (
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// savedRules is the text half of a model's rules. Their numbers are a tensor, since JSON has no
// NaN or infinity.
type savedRules struct {
	Sources  *fol.Rules     `json:"sources"`
	Accounts []savedAccount `json:"accounts"`
}

type savedAccount struct {
	Name       string           `json:"name"`
	Groundings int64            `json:"groundings"`
	Status     posterior.Status `json:"status"`
}

const accountNumbers = 6

func numbersOf(a *posterior.Account) [accountNumbers]*float64 {
	return [...]*float64{&a.Before, &a.After, &a.Low, &a.High, &a.Multiplier, &a.Reliability}
}

// PutRules stores the rules that a model was fitted with, and what they did.
func (f *File) PutRules(rules *fol.Rules, accounts []posterior.Account) {
	saved := savedRules{Sources: rules}
	var numbers []float64
	for _, a := range accounts {
		saved.Accounts = append(saved.Accounts, savedAccount{a.Name, a.Groundings, a.Status})
		for _, x := range numbersOf(&a) {
			numbers = append(numbers, *x)
		}
	}
	f.PutJSON("rules", saved)
	Put(f, "rules", numbers, len(accounts), accountNumbers)
}

// GetRules reads what PutRules stored.
func (f *File) GetRules() (*fol.Rules, []posterior.Account) {
	var saved savedRules
	f.GetJSON("rules", &saved)
	numbers := Get[float64](f, "rules", len(saved.Accounts), accountNumbers)
	if f.err != nil {
		return nil, nil
	}
	accounts := make([]posterior.Account, len(saved.Accounts))
	for i, a := range saved.Accounts {
		accounts[i] = posterior.Account{Name: a.Name, Groundings: a.Groundings, Status: a.Status}
		for j, x := range numbersOf(&accounts[i]) {
			*x = numbers[i*accountNumbers+j]
		}
	}
	return saved.Sources, accounts
}
