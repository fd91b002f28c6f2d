package parse

import (
	"cmp"
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// Decisions is what a Recipe says about one column, as in "type:double decimal:comma".
type Decisions struct{ Type, Decimal, DateOrder, Zone, Epoch, Words string }

type decision struct {
	key     string
	value   *string
	choices []string // nil if it takes more than a list can say
}

func (d *Decisions) all() []decision {
	return []decision{
		{"type", &d.Type, nil}, {"decimal", &d.Decimal, []string{point, comma}}, {"date-order", &d.DateOrder, []string{dayFirst, monthFirst}},
		{"zone", &d.Zone, nil}, {"epoch", &d.Epoch, epochs}, {"words", &d.Words, []string{dropWords, keepWords, splitWords}},
	}
}

// ReadDecisions reads what String writes.
func ReadDecisions(text string) (d Decisions, err error) {
	all := d.all()
	for word := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(word, ":")
		i := slices.IndexFunc(all, func(known decision) bool { return known.key == key })
		if i < 0 || value == "" {
			return d, badSetting("read", word, "is not a decision", "write KEY:VALUE, with the key type, decimal, date-order, zone, epoch or words")
		}
		if choices := all[i].choices; choices != nil && !slices.Contains(choices, value) {
			return d, forSetting(table.Unknown(key, value, choices), "read")
		}
		*all[i].value = value
	}
	return d, nil
}

func (d Decisions) String() string {
	var words []string
	for _, known := range d.all() {
		if *known.value != "" {
			words = append(words, known.key+":"+*known.value)
		}
	}
	return strings.Join(words, " ")
}

// Add takes those of some other decisions that are still open.
func (d *Decisions) Add(more Decisions) {
	others := more.all()
	for i, own := range d.all() {
		if *own.value == "" {
			*own.value = *others[i].value
		}
	}
}

// Kept returns the type that is decided, or nil.
func (d Decisions) Kept() (*Spec, error) {
	if d.Type == "" {
		return nil, nil
	}
	spec, err := ParseSpec(d.Type)
	if err != nil {
		return nil, forSetting(err, "read")
	}
	if spec.Type > table.LocalTime || spec.Pattern != "" {
		return nil, badSetting("read", d.Type, "is not a type that is inferred", "declare it with --type")
	}
	return &spec, nil
}

// Decisions returns what reads the column again in the same way. Where no value
// has depended on the spelling, the file's hints say what it would be.
func (s Spec) Decisions(h Hints) (d Decisions) {
	if s.Inferred && (s.Guard != AnyValue || s.Type != table.Text) {
		s.FixedUnit = s.Type > table.Date
		d.Type = s.String()
	}
	switch {
	case isNumber(s.Type):
		d.Decimal = cmp.Or(s.Decimal, h.Decimal)
		if s.Type.HasFloats() && s.Guard == NoGuard {
			d.Decimal = cmp.Or(d.Decimal, point)
		}
		if s.Words != keepWords {
			d.Words = s.Words
		}
	case isTime(s.Type):
		d.DateOrder, d.Zone = cmp.Or(s.DateOrder, h.DateOrder), s.Zone.decided()
	}
	return d
}

// decided returns the zone, if it is the column's own.
func (z ZoneChoice) decided() string {
	if z.Source == NamedZone {
		return z.Name
	}
	return ""
}
