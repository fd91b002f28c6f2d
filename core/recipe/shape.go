package recipe

import "reflect"

// Shape says how records become more rows or fewer.
type Shape struct{}

// IsSet reports whether any stage is asked for.
func (s Shape) IsSet() bool { return !reflect.ValueOf(s).IsZero() }
