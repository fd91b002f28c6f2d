package series

import (
	"cmp"
	"fmt"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// longestDatabase is the most characters that IoTDB takes for a database's name.
const longestDatabase = 64

// statement is the LOAD that takes the file into IoTDB. By default the server would delete
// the file afterwards, and cut values to the types that its columns already have.
func (l *Layout) statement() string {
	database := ""
	if l.model == modelTable {
		database = fmt.Sprintf("'database-name'='%s', ", l.database)
	}
	return "LOAD '" + format.ThisFile + "' WITH (" + database + "'on-success'='none', 'convert-on-type-mismatch'='false')"
}

// nameDatabase names a table's database after it, unless one is given.
func (p *planner) nameDatabase() error {
	given := p.settings.Database
	switch {
	case p.model != modelTable:
	case given == "":
		name := []rune(strings.Join(strings.FieldsFunc(p.root, needsQuotes), "_"))
		p.database = cmp.Or(string(name[:min(len(name), longestDatabase)]), "data")
	case strings.ContainsFunc(given, needsQuotes) || len([]rune(given)) > longestDatabase:
		return badLayout("database", fmt.Sprintf("use up to %d letters, digits and underscores", longestDatabase), "IoTDB does not take %q as a database's name", given)
	default:
		p.database = given
	}
	return nil
}

// precisionNeeded says what a server must be set to for times, since LOAD rescales none.
func (l *Layout) precisionNeeded(times timeSpan) []table.Guess {
	unit := l.src.Precision
	if plausible, ok := times.plausibleUnit(); ok && l.rawTimes {
		unit = plausible
	}
	switch unit {
	case table.Micros, table.Nanos:
		return []table.Guess{{Setting: "precision", Text: fmt.Sprintf("The times are in %v, so LOAD needs a server with timestamp_precision=%v; its default is ms.", unit, unit)}}
	case table.Seconds:
		return []table.Guess{{Setting: "precision", Text: "The times are in seconds, which no IoTDB server has: it would load them as January 1970. For LOAD, use --epoch s --precision ms."}}
	}
	return nil
}
