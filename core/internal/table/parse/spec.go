package parse

import (
	"cmp"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// Target is what a type is inferred for.
type Target uint8

// The targets.
const (
	ForJSON        Target = iota // a type for each value, which is written as text
	ForTsFile                    // a type for each column, and no time without a zone
	ForColumns                   // a type for each column
	ForSheet                     // a type for each cell
	ForExpressions               // which see a misfit as its text
)

// Guard is what would make an inferred column something else, though it fits.
type Guard uint8

// The guards. A value that a Guard names is a misfit.
const (
	NoGuard    Guard = iota
	AnyValue         // the column has had no value
	AnyNumber        // it has had only a few words, which numbers might outnumber
	AnyNonZero       // it has had only zeros
)

// Spec is a type and its spelling. The zero Spec is plain text.
type Spec struct {
	table.Field
	// Variant tells apart the declared types that share a Type.
	Variant string `json:",omitzero"`
	// Pattern is a Java date pattern.
	Pattern string `json:",omitzero"`
	// FixedUnit says that Unit was declared.
	FixedUnit bool `json:",omitzero"`
	// Decimal and DateOrder are as in Conventions. While one is empty, a value
	// that depends on it is a misfit.
	Decimal   string `json:",omitzero"`
	DateOrder string `json:",omitzero"`
	// Zone makes instants of the times that name none.
	Zone ZoneChoice `json:",omitzero"`
	// Words says what becomes of words among numbers: "null", "split", or for
	// "text" nothing. While it is empty they are misfits.
	Words string `json:",omitzero"`

	// Inferred makes a misfit of a value that would not survive as the type.
	// The fields after it hold only with it.
	Inferred bool   `json:",omitzero"`
	Target   Target `json:",omitzero"`
	// AsText makes Text with JSON's kinds, so that digits and offsets stay as written.
	AsText bool `json:",omitzero"`
	// Shown says that values such as 101,102,103 and 2024.1.5 are of the type.
	Shown bool `json:",omitzero"`
	// Bound says that an earlier job chose the type, which cannot widen.
	Bound bool  `json:",omitzero"`
	Guard Guard `json:",omitzero"`
	// Tentative says that more values of the same kinds could give another type.
	Tentative bool `json:",omitzero"`
}

// KeepSplit gives a column of numbers its column of words, though it may have none.
func (s *Spec) KeepSplit(d Decisions) {
	if d.Words == splitWords && isNumber(s.Type) {
		s.Words = splitWords
	}
}

// SplitsWords reports whether a text column goes beside the numbers.
func (s Spec) SplitsWords() bool { return s.Words == splitWords }

// The variants, each of which is also the name of its type.
const (
	variantText  = "text" // TsFile's TEXT, not its STRING
	variantChar  = "char"
	variantUUID  = "uuid"
	variantByte  = "byte"
	variantShort = "short"
	variantZoned = "zonedDateTime" // takes no integers
	// variantJavaDate is GeoMesa's Date, which is an instant if it has times.
	variantJavaDate = "java.util.Date"
)

// scalars lists each type's names, the one that String gives first.
var scalars = []struct {
	names   string
	typ     table.Type
	variant string
}{
	{"string str object java.lang.String", table.Text, ""},
	{variantText, table.Text, variantText},
	{variantChar, table.Text, variantChar},
	{variantUUID + " java.util.UUID", table.Text, variantUUID},
	{"boolean bool java.lang.Boolean", table.Bool, ""},
	{"int32 int integer java.lang.Integer", table.Int32, ""},
	{variantByte, table.Int32, variantByte},
	{variantShort, table.Int32, variantShort},
	{"int64 long java.lang.Long", table.Int64, ""},
	{"float java.lang.Float", table.Float32, ""},
	{"double java.lang.Double", table.Float64, ""},
	{"date localDate", table.Date, ""},
	{variantJavaDate, table.Date, variantJavaDate},
	{"timestamp java.sql.Timestamp", table.Instant, ""},
	{variantZoned + " instant", table.Instant, variantZoned},
	{"localDateTime", table.LocalDateTime, ""},
	{"localTime", table.LocalTime, ""},
	{"blob bytes", table.Bytes, ""},
}

// ParseSpec reads a type's name in any case: those of TsFile, GeoMesa and
// Atoti, with double[], double[][|], localDate[dd/MM/yyyy] and timestamp[us].
func ParseSpec(key string) (Spec, error) { //nolint:revive // Spec is the type
	name, options, bracketed := strings.Cut(strings.TrimSpace(key), "[")
	option, closed := strings.CutSuffix(options, "]")
	name = strings.TrimSpace(name)
	plain := strings.ToLower(strings.ReplaceAll(name, "_", "")) // Atoti's constants have underscores
	if item, ok := strings.CutSuffix(plain, "array"); ok && !bracketed {
		plain, bracketed, closed = item, true, true
	}
	switch {
	case bracketed && !closed:
		return Spec{}, badSetting("type", key, "has a [ that never closes", "")
	case plain == "list":
		return scalarSpec(cmp.Or(strings.TrimSpace(option), "string"), key).list(key, ",")
	case plain == variantByte && bracketed && option == "":
		plain, bracketed = "bytes", false
	case name == "Date" && !bracketed:
		plain = variantJavaDate
	}
	found := scalarSpec(plain, name)
	switch {
	case found.err != nil || !bracketed:
		return found.spec, found.err
	case option == "" || strings.HasPrefix(option, "]["):
		return found.list(key, cmp.Or(strings.TrimPrefix(option, "]["), ";"))
	case !isTime(found.spec.Type):
		return Spec{}, badSetting("type", key, "has a pattern, which only a date or a time takes", "write an array as "+name+"[]")
	}
	return found.spec.withOption(option, plain == "date")
}

type lookup struct {
	spec Spec
	err  error
}

func scalarSpec(name, written string) lookup {
	var known []string
	for _, scalar := range scalars {
		for candidate := range strings.FieldsSeq(scalar.names) {
			known = append(known, candidate)
			if !strings.EqualFold(name, candidate) {
				continue
			}
			spec := Spec{Field: table.Field{Type: scalar.typ}, Variant: scalar.variant}
			if spec.takesTicks() {
				spec.Unit = table.Unitless
			}
			return lookup{spec: spec}
		}
	}
	remedy := "use string, boolean, int32, int64, float, double, date, timestamp or blob"
	if isGeometry(name) {
		remedy = "read it as a string, or make the geometry with an expression"
	} else if nearest := table.Nearest(name, known); nearest != "" {
		remedy = "did you mean " + nearest + "?"
	}
	return lookup{err: badSetting("type", written, "is not a type", remedy)}
}

func isGeometry(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), "multi")
	return name == "point" || name == "linestring" || name == "polygon" || strings.HasPrefix(name, "geometry")
}

func (item lookup) list(key, separator string) (Spec, error) {
	if item.err != nil {
		return Spec{}, item.err
	}
	if item.spec.Type > table.Float64 {
		return Spec{}, badSetting("type", key, "is not a type", "an array holds strings, booleans or numbers")
	}
	return Spec{Field: table.Field{Type: table.List, Item: item.spec.Type, Separator: separator}, Variant: item.spec.Variant}, nil
}

// withOption applies a unit or a pattern. Atoti's date[pattern] is an instant
// if the pattern has a time of day.
func (s Spec) withOption(option string, widens bool) (Spec, error) {
	if unit, ok := table.ParseUnit(option); ok && s.Type != table.Date {
		s.Unit, s.FixedUnit = unit, true
		return s, nil
	}
	pattern, err := javatime.Compile(option)
	if err != nil {
		return Spec{}, forSetting(err, "type")
	}
	if s.Type == table.Date && pattern.HasClock() && (widens || s.Variant == variantJavaDate) {
		s.Type, s.Variant = table.Instant, variantZoned
	}
	s.Pattern, s.Unit, s.FixedUnit = option, pattern.Unit(), true
	return s, nil
}

func forSetting(err error, setting string) error {
	problem := table.AsProblem(err, table.BadSetting)
	problem.Setting = setting
	return problem
}

// String returns a name that ParseSpec takes back.
func (s Spec) String() string {
	switch {
	case s.Type == table.List && s.Separator == ";":
		return s.item().String() + "[]"
	case s.Type == table.List:
		return s.item().String() + "[][" + s.Separator + "]"
	case s.Pattern != "" && s.Type == table.Date:
		return "localDate[" + s.Pattern + "]"
	case s.Pattern != "":
		return s.baseName() + "[" + s.Pattern + "]"
	case s.FixedUnit:
		return s.baseName() + "[" + s.Unit.String() + "]"
	}
	return s.baseName()
}

func (s Spec) baseName() string {
	if s.Type == table.Text {
		return cmp.Or(s.Variant, "string")
	}
	return cmp.Or(s.Variant, s.Type.String())
}

// item returns the Spec of a List's items.
func (s Spec) item() Spec {
	return Spec{Field: table.Field{Name: s.Name, Type: s.Item}, Variant: s.Variant, Decimal: s.Decimal}
}

// IsString reports whether text goes to a TsFile as STRING, not as TEXT.
func (s Spec) IsString() bool { return s.Variant != variantText }

// Open reports whether Settle has anything to fill.
func (s Spec) Open() bool { return !s.Inferred && (isNumber(s.Type) || isTime(s.Type)) }

// takesTicks reports whether an integer is a value of a time type.
func (s Spec) takesTicks() bool {
	return s.Type == table.Instant && s.Variant == "" && s.Pattern == "" && !s.Inferred
}

// takesNoStrings reports whether a JSON string keeps a column of numbers or booleans text.
func (s Spec) takesNoStrings() bool {
	return s.Inferred && !s.Bound && !isTime(s.Type) && (s.Type == table.Bool || !s.Target.unquotes())
}

// unquotes reports whether numbers in JSON strings are numbers.
func (t Target) unquotes() bool { return t == ForTsFile || t == ForExpressions }

// holdsNonFinite reports whether NaN and the infinities are numbers.
func (t Target) holdsNonFinite() bool { return t != ForJSON && t != ForSheet }

func isNumber(t table.Type) bool { return t >= table.Int32 && t <= table.Float64 }
func isTime(t table.Type) bool   { return t >= table.Date && t <= table.LocalTime }
