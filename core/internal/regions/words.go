package regions

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words weigh only where the shapes of two rows leave a tie.
var (
	unitWords = strings.Fields(`m mm cm km nm um ft in mi nmi s ms us ns sec secs seconds min mins minutes h hr hrs hours d dy day days mo mn yr
		g kg mg lb lbs l ml v mv kv volt volts a ma amp amps w kw mw wh kwh mwh va kva var j kj n kn pa hpa kpa mpa bar mbar mb psi atm mmhg inhg
		c f k deg degc degf degt degree degrees grad celsius kelvin rad hz khz mhz rpm db dbm dba ppm ppb ppt psu ntu lux lx ohm ohms mph kph kt kts knots
		meter meters metres percent pct count counts cfs eur usd gbp chf utc gmt ts rn unit units unitless none
		avg max smp tot std sum mean average minimum maximum sample total wvc
		int integer long float double string text bool boolean datetime varchar bigint int8 int16 int32 int64 float32 float64`)
	nameWords = strings.Fields(`id no nr name time timestamp date datetime datum zeit uhrzeit fecha hora heure value wert valor valeur price preis prix precio
		amount qty quantity score city country email address description type status code title key artikel nom nombre surname first last
		item product article cost sales revenue number year month week site station device sensor temp temperature humidity pressure speed level
		weight height age region category menge anzahl betrag kosten produkt monat jahr temperatur produit montant importe cantidad`)
	// absentWords stand where a value is lacking.
	absentWords = strings.Fields(`unknown absent missing pending tbd tba nd n.a. n.d. error err invalid free nil late`)
)

func isWord(cell []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, string(cell)) })
}

// looksLikeUnit knows [bar], m/s, °C, Deg C, Avg, yyyy-mm-dd and the 10d of a column's format.
func looksLikeUnit(cell []byte) bool {
	const longest = 24
	switch {
	case len(cell) == 0 || utf8.RuneCount(cell) > longest:
		return false
	case len(withoutBrackets(cell)) < len(cell), string(cell) == "-":
		return true
	case bytes.ContainsAny(cell, "[(") || ShapeOf(cell) != Text:
		return false // a name with its unit, or a value
	case bytes.ContainsAny(cell, "%°µμ²³Ω‰℃€£$^/") && len(cell) <= 12:
		return true
	}
	lower := bytes.ToLower(cell)
	if digits := leadingDigits(lower); digits > 0 {
		return digits == len(lower)-1 && bytes.ContainsAny(lower, "sdn")
	}
	if bytes.Contains(lower, []byte("yy")) || bytes.Contains(lower, []byte("hh:mm")) || bytes.HasPrefix(lower, []byte("degree")) {
		return true
	}
	return all(bytes.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune(" .-#123", r) }), func(word []byte) bool { return isWord(word, unitWords) })
}

func withoutBrackets(cell []byte) []byte {
	if n := len(cell); n >= 2 && (cell[0] == '[' && cell[n-1] == ']' || cell[0] == '(' && cell[n-1] == ')') {
		return bytes.TrimSpace(cell[1 : n-1])
	}
	return cell
}

// Units returns the cells of a row of units without their brackets.
func Units(cells []string) []string {
	units := make([]string, len(cells))
	for i, cell := range cells {
		unit := withoutBrackets(Trim([]byte(cell)))
		if !isOneOf(unit, "unit", "units", "-") && (!ShapeOf(unit).Typed() || cell == "1") { // the row's own label is none
			units[i] = strings.ToValidUTF8(string(unit), "?")
		}
	}
	return units
}

// hasUnits reports whether at least half of the filled cells are units.
func (r *Row) hasUnits() bool {
	units, filled := count(r.Cells, looksLikeUnit), count(r.Cells, func(cell []byte) bool { return len(cell) > 0 })
	letters := count(r.Cells, func(cell []byte) bool { return len(cell) == 1 && isWord(cell, unitWords) }) // which are names as often
	return units > 0 && (units == filled || units*2 >= filled && units > letters)
}

// HasUsualName reports whether a short cell has a word that columns are often called.
func (r *Row) HasUsualName() bool {
	return slices.ContainsFunc(r.Cells, func(cell []byte) bool {
		words := bytes.FieldsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return len(words) <= 3 && slices.ContainsFunc(words, func(word []byte) bool { return isWord(word, nameWords) })
	})
}

// readsAsTitle reports whether a cell is a label with its colon, or words and a date.
func (r *Row) readsAsTitle() bool {
	return slices.ContainsFunc(r.Cells, func(cell []byte) bool {
		words := bytes.Fields(cell)
		return bytes.HasSuffix(cell, []byte(":")) || len(words) > 1 && ShapeOf(cell) == Text &&
			slices.ContainsFunc(words, func(word []byte) bool { return ShapeOf(word) == Moment })
	})
}

// countsRows knows "(3 rows affected)" and "3 rows selected.".
func (r *Row) countsRows() bool {
	text := bytes.TrimRight(Trim(r.Text), ",;| \t")
	inner := withoutBrackets(text)
	digits := leadingDigits(inner)
	if digits == 0 || digits+2 > len(inner) || inner[digits] != ' ' || r.Filled > 1 && bytes.ContainsAny(inner, ",;|\t") {
		return false
	}
	words := inner[digits+1:]
	return len(inner) < len(text) && ShapeOf(inner) == Text && r.Width == 1 || bytes.HasPrefix(words, []byte("row ")) ||
		bytes.HasPrefix(words, []byte("rows")) || bytes.HasPrefix(words, []byte("row(s)")) || bytes.HasPrefix(words, []byte("record(s)"))
}

// isAbsent reports whether a cell says that it has no value.
func (r *Row) isAbsent() bool {
	return slices.ContainsFunc(r.Cells, func(cell []byte) bool { return isWord(cell, absentWords) })
}
