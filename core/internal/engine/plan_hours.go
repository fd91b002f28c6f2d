package engine

import (
	"cmp"
	"fmt"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// passages follows each device's rows through the hours that occur twice.
type passages struct {
	byKey map[block.Passage]*passage
	all   []*passage
}

type passage struct {
	block.Passage
	in     *input // where it first enters the hour
	visits []visit
	// last is the row before, and side where that lies.
	last    int64
	side    side
	started bool
	// crowded says that rows outside the hour share times, so that a time which
	// comes twice inside it tells nothing.
	crowded bool
}

// side is where a time lies, seen from the repeated hour.
type side int8

const (
	before side = iota - 1
	neither
	after
)

// visit is a run of a passage's rows inside the hour.
type visit struct {
	block.RowRange
	// from and to are the sides of the rows around it. entry and exit are the
	// steps from and to them, in nanoseconds.
	from, to    side
	entry, exit int64
	// The steps between its rows, by their direction.
	ups, downs, stays steps
}

type steps struct {
	count        int
	row, longest int64 // the row after the last step, and the length of the longest
}

func (s *steps) add(row, length int64) { *s = steps{s.count + 1, row, max(s.longest, length)} }

// add takes the next rows. firstRow is the number of their block's row 0.
func (p *passages) add(rows []block.NearRow, in *input, firstRow int64) {
	for _, near := range rows {
		own := p.byKey[near.Passage]
		if own == nil {
			if p.byKey == nil {
				p.byKey = map[block.Passage]*passage{}
			}
			own = &passage{Passage: near.Passage}
			p.byKey[near.Passage], p.all = own, append(p.all, own)
		}
		own.add(near.Nanos, firstRow+int64(near.Row))
		if own.in == nil && own.side == neither {
			own.in = in
		}
	}
}

func (p *passage) add(nanos, row int64) {
	now, step := neither, nanos-p.last
	if nanos < 0 {
		now = before
	} else if nanos >= p.Hour.Seconds()*1e9 {
		now = after
	}
	switch inside := p.started && p.side == neither; {
	case inside && now == neither:
		p.visits[len(p.visits)-1].extend(row, step)
	case inside:
		s := &p.visits[len(p.visits)-1]
		s.to, s.exit = now, max(step, -step)
	case now == neither:
		p.visits = append(p.visits, visit{RowRange: block.RowRange{First: row, Last: row}, from: p.side, entry: max(step, -step)})
	default:
		p.crowded = p.crowded || p.started && step == 0
	}
	p.last, p.side, p.started = nanos, now, true
}

func (s *visit) extend(row, step int64) {
	s.Last = row
	switch {
	case step > 0:
		s.ups.add(row, step)
	case step < 0:
		s.downs.add(row, -step)
	default:
		s.stays.add(row, 0)
	}
}

// direction is 1 if the rows run forward in time, -1 if the newest is first, and 0 if nothing tells.
func (s *visit) direction() int {
	if around := cmp.Compare(s.to, s.from); around != 0 {
		return around
	}
	if s.ups.count+s.downs.count < 3 {
		return 0
	}
	return cmp.Compare(s.ups.count, s.downs.count)
}

// later returns the rows of the second pass, which may be none, if their order tells.
func (s *visit) later(p *passage) (rows []block.RowRange, told bool) {
	direction, along, against := s.direction(), s.ups, s.downs
	early, late, toEarly, toLate := s.from, s.to, s.entry, s.exit
	if direction < 0 {
		along, against, early, late, toEarly, toLate = against, along, late, early, toLate, toEarly
	}
	if along.count+against.count == 0 && !p.crowded {
		against = s.stays // an hourly series has one row in each pass
	}
	switch hour := p.Hour.Seconds() * 1e9; {
	case direction == 0 || against.count > 1 || against.count == 1 && against.longest < along.longest:
		return nil, false
	case against.count == 1 && direction > 0:
		return []block.RowRange{{First: against.row, Last: s.Last}}, true
	case against.count == 1:
		return []block.RowRange{{First: s.First, Last: against.row - 1}}, true
	case early == before && late == neither && toEarly <= hour: // the rows end before the clocks go back
		return nil, true
	case early == neither && late == after && toLate <= hour:
		return []block.RowRange{s.RowRange}, true
	}
	return nil, false
}

// zonesVary reports whether rows could show more about the zone of some column.
func (p *planner) zonesVary() bool {
	for _, in := range p.inputs {
		for _, zone := range in.plan.Zones() {
			if zone.Varies() {
				return true
			}
		}
	}
	return false
}

// settleRepeatedHours tells the Plans which rows have the later of two instants.
// A large input is surveyed for that only once a row needs it.
func (p *planner) settleRepeatedHours() error {
	if !p.zonesVary() {
		return nil
	}
	if (p.quick || p.small) && !p.covers(block.SurveyTimes) {
		if err := p.surveySample(block.SurveyTimes, nil); err != nil {
			return err
		}
	}
	if !p.quick && !p.covers(block.SurveyTimes) {
		return nil
	}
	var turns []block.Turn
	for _, own := range p.passages.all {
		turn := block.Turn{Passage: own.Passage}
		for _, s := range own.visits {
			rows, told := s.later(own)
			switch values := own.in.values; {
			case told:
				turn.Later = append(turn.Later, rows...)
			case values.RepeatedHour == "later":
				turn.Later = append(turn.Later, s.RowRange)
			case values.RepeatedHour == "" && values.Doubts != "text":
				return unsettled{p.askHour(own, s), block.SurveyTimes}
			}
		}
		if len(own.visits) > 0 {
			turns = append(turns, turn)
		}
	}
	return p.revise(func(in *input, plan *block.Plan) error {
		plan.Turns, plan.FirstRow = turns, p.factsOf(in).firstRow
		return nil
	})
}

// askHour asks about rows whose order does not tell. Rows that run steadily
// through the hour once show that a guessed zone is wrong.
func (p *planner) askHour(own *passage, s visit) *Problem {
	name, zone, hour := p.columns[own.Output].name, own.in.plan.Zones()[own.Output], own.Hour
	start := parse.WallText(hour.Start)
	if zone.Doubted && s.from*s.to < 0 && min(s.ups.count, s.downs.count) == 0 && max(s.entry, s.exit) <= hour.Seconds()*1e9 {
		question := zone.Ask(name, fmt.Sprintf("the times pass %s once, but in %s that hour occurs twice", start, zone.Name), hour.Before, hour.After)
		question.File = own.in.name
		return question
	}
	return &Problem{
		Kind: table.Question, File: own.in.name, Field: name, Setting: "repeated-hour",
		Message: fmt.Sprintf("the hour from %s occurs twice in %s, and the order of the rows does not tell which is meant", start, zone.Name),
		Remedy:  "set --repeated-hour to earlier or later, or give a fixed offset with --zone",
		Choices: []table.Choice{
			{Value: "earlier", Label: "the first time, at " + parse.OffsetName(hour.Before)},
			{Value: "later", Label: "the second time, at " + parse.OffsetName(hour.After)},
		},
	}
}
