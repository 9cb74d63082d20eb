// Command regbayes makes probabilistic models respect first-order rules.
package main

import (
	"os"

	"github.com/regbayes/regbayes/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
