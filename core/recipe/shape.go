package recipe

import "reflect"

// Shape says how records become more rows or fewer. Its stages run in the order
// of its fields, before types and expressions, which know the columns that come out.
type Shape struct {
	Explode []string `json:"explode,omitzero" flag:"explode" takes:"KEY" adds:"true" help:"Make a row for each element of this array, or with KEY.* for each member of this object; repeat it for deeper ones"`
	Zip     []string `json:"zip,omitzero" flag:"zip" takes:"A,B" adds:"true" help:"Read these arrays, or all arrays under these keys, side by side: a row for each position"`
	// Places names the columns of elements that have no keys of their own: the
	// places of an array, or the key and the value of an object's member.
	Places []string `json:"places,omitzero" flag:"places" takes:"A,B" help:"Name the places of exploded elements that are arrays, such as time,value"`
	// PlacesKey does the same from a column beside the array, such as "columns".
	PlacesKey string   `json:"placesKey,omitzero" flag:"places-key" takes:"KEY" help:"The key beside an exploded array that lists the names of its elements' places"`
	ByColumn  *bool    `json:"byColumn,omitzero" flag:"by-column" help:"The arrays within an exploded array are columns, not rows"`
	Geometry  string   `json:"geometry,omitzero" flag:"geometry" takes:"KEY" help:"Read the GeoJSON geometry under this key as one column of WKT"`
	LeaveOut  []string `json:"leaveOut,omitzero" flag:"leave-out" takes:"A,B" adds:"true" help:"Keys to leave out, with all that is under them"`
	Unpivot   []string `json:"unpivot,omitzero" flag:"unpivot" takes:"A,B" adds:"true" help:"Make rows of name and value in place of these columns"`
	Pivot     string   `json:"pivot,omitzero" flag:"pivot" takes:"NAMES=VALUES" help:"Make a column for each value of the column NAMES, filled from VALUES; the other columns identify the row"`
	// Join is not used together with a Pivot.
	Join []string `json:"join,omitzero" flag:"join-rows" takes:"A,B" help:"Make one row of all that agree in these columns; of two values for a cell the later stays"`
}

// IsSet reports whether any stage is asked for.
func (s Shape) IsSet() bool { return !reflect.ValueOf(s).IsZero() }

// NoPivot is the Pivot that keeps a long table as it is, where that would be asked.
const NoPivot = "none"

// Pivots reports whether a pivot is asked for.
func (s Shape) Pivots() bool { return s.Pivot != "" && s.Pivot != NoPivot }

// Gathers reports whether all rows must be seen before one comes out.
func (s Shape) Gathers() bool { return s.Pivots() || len(s.Join) > 0 }

// PivotColumns returns the two columns that Pivot names.
func (s Shape) PivotColumns() (names, values string, err error) {
	names, values, ok := cutName(s.Pivot, "=")
	if quoted, rest, isQuoted := cutQuoted(values); isQuoted && rest == "" {
		values = quoted
	}
	if !ok || values == "" {
		problem := isNot(s.Pivot, "NAMES=VALUES")
		problem.Setting = "pivot"
		return "", "", problem
	}
	return names, values, nil
}

// PivotOn spells a Pivot.
func PivotOn(names, values string) string { return quoteName(names, "=") + "=" + quoteName(values, "") }
