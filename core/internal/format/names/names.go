// Package names holds the names of the registered formats. It stands apart from
// package format so that package recipe, which formats import, can check them.
package names

// Inputs and Outputs are the values of --from and --to. Only format.Register changes them.
var (
	Inputs  []string
	Outputs []string
)
