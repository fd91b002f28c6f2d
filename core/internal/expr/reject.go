package expr

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"rowmill/core/internal/expr/geometry"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// strip is the rows of a Batch whose values the steps hold.
type strip struct {
	*machine
	batch       *table.Batch
	first, rows int
}

// judge rejects and drops the rows of a strip. A row that the filter leaves
// out is not rejected for what else fails on it.
func (p *Program) judge(s strip) {
	if p.filter != nil {
		for row, v := range p.filter.step.out[:s.rows] {
			if v == boolOf(false) || v == missing {
				s.batch.Drop(s.first + row)
			}
		}
	}
	if len(s.faults) > 0 {
		for row, room := range s.room[:s.rows] {
			if room < 0 {
				s.batch.Reject(s.first+row, tooLarge)
			}
		}
		for _, f := range p.fields {
			if f.slice != nil {
				s.rejectFaults(f.slice, f)
			}
			s.rejectFaults(f.step, f)
		}
	}
	for _, c := range p.checks {
		c.run(s)
	}
}

func tooLarge() *table.Problem {
	return table.Errorf(table.Limit, "the expressions make more than %d kB for this row, beyond %d times the text they read",
		roomPerRow>>10, roomPerInputByte)
}

func (s strip) rejectFaults(of *step, in *field) {
	for row, v := range of.out[:s.rows] {
		if v.kind == kindFault && v != missing {
			s.reject(row, s.faults[v.bits], in, "correct the value, or give a fallback with try(value, fallback)")
		}
	}
}

func (s strip) reject(row int, f fault, in *field, remedy string) {
	s.batch.Reject(s.first+row, func() *table.Problem {
		problem := s.explain(f)
		problem.Field, problem.Setting, problem.Remedy = in.Name, in.setting, remedy
		return problem
	})
}

func (m *machine) explain(f fault) *table.Problem {
	const enough = 1 << 10
	start := len(m.text)
	m.limit = m.size() + enough
	m.write(f.subject, asCell)
	problem := &table.Problem{Kind: table.BadData, Value: table.Excerpt(m.text[start:])}
	m.text = m.text[:start]

	subject := problem.Value
	if f.subject.isNull() {
		subject = "null"
	} else if f.subject.is(kindText) {
		subject, problem.Column = strconv.Quote(subject), m.columns[f.subject.extra]
	}
	problem.Message = subject + " " + f.reason
	if f.step != "" {
		problem.Message = f.step + ": " + problem.Message
	}
	return problem
}

// check is a condition on an output.
type check struct {
	of *field
	// firstFailure returns the index of the first value that fails, or -1.
	firstFailure   func(m *machine, values []value) int
	reason, remedy string
}

func (c check) run(s strip) {
	values := c.of.step.out[:s.rows]
	for row := 0; ; row++ {
		passed := c.firstFailure(s.machine, values[row:])
		if passed < 0 {
			return
		}
		row += passed
		s.reject(row, fault{subject: values[row], reason: c.reason}, c.of, c.remedy)
	}
}

func compileChecks(wanted []recipe.Check, outputs []*field) (checks []check, err error) {
	byName := map[string]*field{}
	for _, f := range outputs {
		byName[f.Name] = f // the last, since an attribute may be named like the id
		if f.TextOnly && f.step.shape.kinds&^kindText != 0 {
			checks = append(checks, check{f, firstNotText, "is not text", "wrap the expression in toString(...)"})
		}
	}
	for _, w := range wanted {
		if byName[w.Output] == nil {
			return nil, unknown("output to check", w.Output, slices.Sorted(maps.Keys(byName)))
		}
		c := check{of: byName[w.Output], remedy: "correct the value, or turn the converter's validators off"}
		switch w.Kind {
		case "not-null":
			c.reason, c.firstFailure = "is not allowed", firstNull
		case "not-empty":
			id := outputs[slices.IndexFunc(outputs, func(f *field) bool { return f.Name == w.Output })]
			c = check{id, firstEmpty, "cannot be a feature's id", "correct the value, or change the converter's id-field"}
		case "on-globe":
			c.reason, c.firstFailure = "is not a geometry within longitude ±180 and latitude ±90", firstOffGlobe
		case "date-range":
			c.reason = fmt.Sprintf("is not a date from 1970 until %s", table.AppendInstant(nil, w.Until, table.Millis))
			c.firstFailure = func(_ *machine, values []value) int {
				return slices.IndexFunc(values, func(v value) bool { return v.kind != kindDate || v.whole() < 0 || v.whole() >= w.Until })
			}
		default:
			return nil, unknown("kind of check", w.Kind, []string{"not-null", "not-empty", "on-globe", "date-range"})
		}
		checks = append(checks, c)
	}
	return checks, nil
}

func firstNotText(_ *machine, values []value) int {
	return slices.IndexFunc(values, func(v value) bool { return v.is(^kindText) })
}

func firstNull(_ *machine, values []value) int { return slices.IndexFunc(values, value.isNull) }

func firstEmpty(_ *machine, values []value) int {
	return slices.IndexFunc(values, func(v value) bool { return v.isNull() || v.kind == kindText && v.span().Start == v.span().End })
}

func firstOffGlobe(m *machine, values []value) int {
	for i, v := range values {
		if v.kind == kindPoint && geometry.PointOnGlobe(m.points[v.bits]) {
			continue // the usual case, without a call
		}
		if !isOnGlobe(m, v) {
			return i
		}
	}
	return -1
}

func unknown(what, word string, valid []string) error {
	return &table.Problem{Kind: table.BadSetting, Value: word, Message: fmt.Sprintf("there is no %s %q", what, word), Remedy: suggest(word, valid, "")}
}

func isOnGlobe(m *machine, v value) bool {
	if v.kind == kindPoint {
		return geometry.PointOnGlobe(m.points[v.bits])
	}
	return v.kind == kindGeometry && geometry.OnGlobe(m.geometries[v.bits])
}
