// Package expr is the transform language: GeoMesa's expressions and
// predicates, with Java's rules for numbers, text and dates. docs/functions.md
// describes it for users, and says where it departs from GeoMesa.
//
// Expressions are compiled once to a list of steps. Each step fills a vector
// of values from the vectors of earlier steps. A value is sixteen bytes with no
// pointer in it, and carries its kind, so an expression's type may vary by row.
// A failure is one more kind of value: it flows on until try replaces it or it
// reaches a field, which rejects the row. Only then is a message made.
//
// Outside a converter a column has two steps, one for its typed values and one
// for its own characters, and each function says which it takes (cells.go).
//
// A Program or Predicate owns its buffers and is for one goroutine. What it
// returns is valid until it is called again.
package expr
