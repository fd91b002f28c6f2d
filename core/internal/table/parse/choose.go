package parse

import (
	"cmp"
	"fmt"
	"slices"

	"rowmill/core/internal/table"
)

// Wants is what a result asks of an inferred type, beyond its Target.
type Wants struct {
	// Kept is the type that an earlier job chose, or nil. It binds a Target that
	// has one type for each column, and elsewhere may widen.
	Kept *Spec
	// Precision is the finest unit of a TsFile. Rounds says that finer digits may go.
	Precision table.Unit
	Rounds    bool
	// Instants says that times with offsets are to be shown in another zone.
	Instants bool
}

// Choose infers the type of a column of one input.
func Choose(name string, e Evidence, t Target, c Conventions) (Spec, []table.Guess, error) {
	s := Spell(name, e, t, c)
	return s.Choose(s.Evidence, Wants{})
}

// chooser infers a type from the Evidence of all inputs, for the spelling of one.
type chooser struct {
	decider
	*Spelled
	Wants
	spec Spec
}

// Choose infers the type that every value survives, given the merged Evidence
// of each input's Spelled. Its error is a Question.
//
// Unless the Spec is Tentative, its Parser is surprised by any value that would
// change the type or its spelling. Its only misfits among the values that were
// seen are lone ones in another spelling, and those that a kept type refuses.
func (s *Spelled) Choose(all Evidence, w Wants) (Spec, []table.Guess, error) {
	name := s.numbers.name
	text := Spec{Field: table.Field{Name: name}, Inferred: true, Target: s.target}
	k := chooser{decider{name: name, e: &all, c: s.numbers.c}, s, w, text}
	var typed bool
	switch binds := s.target == ForTsFile || s.target == ForColumns; {
	case w.Kept != nil && w.Kept.Type == table.Text:
		text.Variant = w.Kept.Variant
		return text, nil, nil
	case w.Kept != nil && (binds || all.Counts[values] == 0):
		typed = k.bind(binds)
	default:
		typed = k.infer()
	}
	switch {
	case k.question != nil && !k.c.NeverAsk:
		return Spec{}, nil, k.question
	case k.question != nil:
		text.Tentative = true
		return text, []table.Guess{{Setting: k.question.Setting, Text: fmt.Sprintf("Column %q is text, since %s.", name, k.question.Message)}}, nil
	case typed:
		return k.spec, k.guesses, nil
	}
	text.Guard, text.Tentative = k.spec.Guard, k.spec.Tentative
	return text, k.whyText(), nil
}

func (k *chooser) infer() bool {
	e, n, t := k.e, &k.e.Counts, k.target
	mostly := func(count int64) bool { return count == n[values] || t == ForExpressions && count*2 > n[values] }
	switch {
	case t != ForTsFile && t != ForExpressions && e.saw(sawSlashN), e.saw(sawQuotedBool) && n[booleans] == n[values]:
	case t == ForTsFile && (n[values] == 0 || k.isAllMarkers()):
		k.spec.Type, k.spec.Guard, k.spec.Words = table.Float64, AnyValue, k.c.Words
		return true
	case n[values] == 0:
		k.spec.Guard = AnyValue
	case n[booleans] == n[values]:
		k.spec.Type = table.Bool
		return true
	case mostly(n[dates]):
		return k.inferTime()
	case n[clocks] == n[values] && (t == ForColumns || t == ForSheet) && !e.saw(sawOddClock):
		k.spec.Type, k.spec.Unit = table.LocalTime, unitFor(e.ClockPlaces)
		return true
	case e.saw(sawQuoted) && !t.unquotes():
	case e.words() == 0 && (n[nonFinites] == 0 || t.holdsNonFinite()):
		return k.inferNumber()
	case k.wordsAreText():
	case e.saw(sawProse):
		return mostly(n[numbers]) && k.inferAmongWords()
	case n[numbers] == 0:
		k.spec.Guard = AnyNumber
	case e.mayHaveWords():
		return k.inferAmongWords()
	default:
		k.spec.Tentative = true
	}
	return false
}

// wordsAreText reports whether any word makes a column of numbers text.
func (k *chooser) wordsAreText() bool {
	if k.target == ForExpressions {
		return false
	}
	return k.c.Words == keepWords || k.c.Words == "" && (k.target == ForJSON || k.target == ForColumns)
}

// isAllMarkers reports whether the column has only words that stand for a missing number.
func (k *chooser) isAllMarkers() bool {
	unknown := func(word string) bool { return !slices.Contains(k.c.Hints.Markers, word) }
	return (k.c.Words == dropWords || k.c.Words == splitWords) && k.e.words() == k.e.Counts[values] &&
		len(k.e.Words) > 0 && !slices.ContainsFunc(k.e.Words, unknown)
}

// mayHaveWords reports whether the column could be readings with a few words in
// their place, and is not rather codes of which some are digits.
func (e *Evidence) mayHaveWords() bool {
	return e.words() <= e.Counts[numbers] || len(e.Words) == 1 || (e.Point|e.Comma)&needsDouble != 0
}

// isList reports whether nothing shows that values such as 101,102,103 are
// numbers. A list may have one item, but phone numbers are all about as long.
func (e *Evidence) isList() bool {
	n := &e.Counts
	return n[groupShowers]*10 < n[listLikes] || n[groupShowers]*10 < n[phoneLikes] && n[phoneLikes]*2 > n[numbers]
}

// whyText explains a column that a reader would expect to have a type.
func (k *chooser) whyText() []table.Guess {
	e, n := k.e, &k.e.Counts
	k.guesses = nil
	switch allNumbers := n[numbers] == n[values]; {
	case n[values] == 0:
	case allNumbers && e.saw(sawQuoted) && !k.target.unquotes():
		k.guess("type", "is text, since its numbers are stored as text")
	case allNumbers && e.isList():
		k.guess("type", "is text, since its groups of digits may be lists or phone numbers")
	case allNumbers && e.saw(sawMixedMarks):
		k.guess("decimal", "is text, since it has both decimal marks")
	case n[dates] == n[values] && e.saw(sawMixedOrders):
		k.guess("date-order", "is text, since it has both orders of day and month")
	case n[dates] == n[values] && k.isTooFine():
		k.guess("precision", "is text, since its times have finer digits than the precision")
	case e.Odd == nil || k.c.Words == keepWords:
	case n[numbers]*2 >= n[values]:
		k.guess("type", fmt.Sprintf("is text, since %q is not a number", table.Excerpt(e.Odd)))
	case n[dates]*2 >= n[values]:
		k.guess("type", fmt.Sprintf("is text, since %q is not a date", table.Excerpt(e.Odd)))
	}
	return k.guesses
}

func (k *chooser) inferNumber() bool {
	e, spec := k.e, &k.spec
	if e.saw(sawMixedMarks) || e.isList() && k.Kept == nil {
		spec.Tentative = true
		return false
	}
	facts := e.Point
	double := facts&needsDouble != 0 || e.Counts[nonFinites] > 0 && k.target.holdsNonFinite() || k.Kept != nil && k.Kept.Type.HasFloats()
	switch {
	case facts&needsText != 0, facts&needsInt64 != 0 && (double || k.target == ForJSON):
		return false
	case double:
		spec.Type = table.Float64
	case k.target == ForTsFile && !e.saw(sawNonZero):
		spec.Type, spec.Guard = table.Float64, AnyNonZero // a reading at rest, which tomorrow has a fraction
	default:
		spec.Type = table.Int64
	}
	k.useNumbers()
	return true
}

func (k *chooser) useNumbers() {
	k.adopt(&k.numbers)
	k.spec.Decimal, k.spec.Shown = k.Decimal, k.e.Counts[groupShowers]+k.e.Counts[phoneLikes] > 0 || k.Kept != nil
	k.spec.AsText = k.target == ForJSON
}

func (k *chooser) inferAmongWords() bool {
	if !k.inferNumber() {
		return false
	}
	words := quoteAll(k.e.Words)
	k.spec.Words = k.c.Words
	switch {
	case k.c.Words == dropWords:
		k.guess("words", "has no value in place of "+cmp.Or(words, "words"))
	case k.c.Words == splitWords:
		k.guess("words", "has "+cmp.Or(words, "its words")+" in a column beside it")
	case k.target == ForExpressions || k.target == ForSheet:
		k.spec.Words, k.spec.AsText = keepWords, k.target == ForSheet
	default:
		k.ask("words", k.e.Words[0], "the numbers have words among them: "+words,
			table.Choice{Value: dropWords, Label: "numbers, with no value in place of each word"},
			table.Choice{Value: keepWords, Label: "text, with every word and number as it is"},
			table.Choice{Value: splitWords, Label: "numbers, and the words in a text column beside them"})
	}
	return true
}

func (k *chooser) inferTime() bool {
	e, n, spec := k.e, &k.e.Counts, &k.spec
	spec.Type = table.Date
	if e.saw(sawClock) || k.Kept != nil && (k.Kept.Type == table.Instant || k.Kept.Type == table.LocalDateTime) {
		spec.Type, spec.Unit = table.Instant, unitFor(e.ClockPlaces)
		if k.Kept != nil {
			spec.Unit = unitFor(max(e.ClockPlaces, placesOf(k.Kept.Unit)))
		}
	}
	spec.Shown = n[versionLikes] < n[dates] || k.Kept != nil
	spec.Tentative = e.saw(sawMixedOrders) || !spec.Shown || e.Seen&spec.intolerable() == sawAncient
	if spec.Tentative || e.Seen&spec.intolerable() != 0 || k.isTooFine() {
		return false
	}
	k.useDates()
	return spec.Type == table.Date || k.placeTimes()
}

func (k *chooser) useDates() {
	k.adopt(&k.dates)
	k.spec.DateOrder = k.DateOrder
}

// isTooFine reports whether a TsFile's precision cannot hold the times.
func (k *chooser) isTooFine() bool {
	return k.target == ForTsFile && k.e.saw(sawClock) &&
		(k.e.ClockPlaces > placesOf(k.Precision) && !k.Rounds || k.Precision == table.Nanos && k.e.saw(sawPastNanos))
}

// placeTimes decides whether times with a clock are instants. Only a TsFile, or
// a zone that is stated, gives one to those that have none.
func (k *chooser) placeTimes() bool {
	spec, local := &k.spec, k.e.saw(sawLocal)
	stated := k.c.Zone != nil && k.c.ZoneSource == StatedZone
	switch {
	case k.target == ForTsFile, stated && k.target != ForExpressions, k.target == ForExpressions && (k.e.saw(sawOffset) || k.c.ZoneSource == NamedZone):
		if k.target == ForTsFile && k.Precision == table.Seconds && !k.Rounds {
			spec.Unit = table.Seconds
		}
		if local {
			spec.Zone = k.zone()
		}
	case !k.e.saw(sawOffset):
		spec.Type = table.LocalDateTime
	case k.target == ForJSON:
		spec.AsText = local || !k.Instants
	case local:
		return false
	}
	return true
}

// bind takes the type that is kept, with the column's own spelling.
func (k *chooser) bind(binds bool) bool {
	spec := &k.spec
	spec.Type, spec.Unit, spec.Bound = k.Kept.Type, k.Kept.Unit, binds
	if spec.Unit == table.Unitless {
		spec.Unit = table.Millis
	}
	switch {
	case isNumber(spec.Type):
		k.useNumbers()
		if k.c.Words != keepWords {
			spec.Words = k.c.Words
		}
	case isTime(spec.Type):
		k.useDates()
		if spec.Type == table.LocalDateTime && k.target == ForTsFile {
			spec.Type = table.Instant
		}
		if spec.Type == table.Instant && k.e.saw(sawLocal) {
			spec.Zone = k.zone()
		}
	}
	return true
}

// intolerable returns what keeps a column of dates from an inferred time type.
func (s Spec) intolerable() sightings {
	return sawShortYear | sawUnusual | sawPastNanos.when(s.Unit == table.Nanos) |
		sawAncient.when(s.Type == table.Date && s.Target == ForTsFile)
}
