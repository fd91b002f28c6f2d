// Package shape has the stages that change the number of rows.
package shape

import (
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Maker returns the Stage that a Recipe asks for on some columns, or nil if it asks for none.
type Maker func(r *recipe.Recipe, columns table.Schema) (table.Stage, error)

// Makers lists the stages in the order in which they run.
var Makers []Maker
