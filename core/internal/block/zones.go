package block

import (
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Passage is the times of one Output and one device around one repeated hour.
type Passage struct {
	Output int
	Device string // its tags
	Hour   parse.RepeatedHour
}

// NearRow is a row of a block that belongs to a Passage.
type NearRow struct {
	Passage
	Row int
	// Nanos counts on the wall clock from the start of the hour.
	Nanos int64
}

// Turn says which rows of a Passage have the later of their two instants.
type Turn struct {
	Passage
	Later []RowRange `json:",omitzero"`
}

// RowRange is the rows from First to Last.
type RowRange struct{ First, Last int64 }

// zonedColumn is an Output's instants, of which some came from times that name no zone.
type zonedColumn struct {
	output int
	parse.Zoning
	ticks []int64
	unit  table.Unit
}

// Zones returns the zone of each Output whose times name none.
func (p *Plan) Zones() map[int]parse.ZoneChoice {
	zones, declared := map[int]parse.ZoneChoice{}, map[int]parse.ZoneChoice{}
	for _, typed := range p.Declared {
		declared[typed.Column] = typed.Spec.Zone
	}
	for i, output := range p.Outputs {
		zone := declared[output.Origin]
		if p.Series != nil && i == p.Series.Time && zone.Name == "" {
			zone = p.Series.TimeSpec.Zone
		} else if output.Spec != nil && zone.Name == "" {
			zone = output.Spec.Zone
		}
		if zone.Name != "" {
			zones[i] = zone
		}
	}
	return zones
}

// placeTimes deals with the times that their zone leaves in doubt. A survey
// lists those around a repeated hour, and a conversion gives those inside it
// their instants. It reports whether the Batch can go on.
func (w *Worker) placeTimes() bool {
	b, result := &w.batch, w.result
	for _, zoned := range w.back.zoned {
		if zoned.Question != nil && result.Failure == nil {
			zoned.Question.Field = w.plan.Outputs[zoned.output].Name
			zoned.Question.Line, _ = w.Locate(nil, zoned.Row)
			result.Failure = zoned.Question
		}
		for _, near := range zoned.Near {
			if b.IsDropped(near.Row) || w.plan.Goal == Convert && !near.Inside() {
				continue
			}
			passage := Passage{zoned.output, w.back.device(b, near.Row), near.Hour}
			if w.plan.Goal != Convert {
				result.Findings.Near = append(result.Findings.Near, NearRow{passage, b.First + near.Row, near.Nanos})
				continue
			}
			later, known := w.back.later[passage]
			if !known || !w.task.Placed {
				result.Surprised, result.Unplaced = true, known
				return false
			}
			row := w.plan.FirstRow + w.task.Rows + int64(b.First+near.Row)
			if at, _ := slices.BinarySearchFunc(later, row, compareLast); at < len(later) && later[at].First <= row {
				zoned.ticks[near.Row] += near.Hour.Seconds() * zoned.unit.PerSecond()
			}
		}
	}
	return true
}

func compareLast(r RowRange, row int64) int { return int(min(max(r.Last-row, -1), 1)) }

// device joins the tags of a row of the chosen columns.
func (k *back) device(b *table.Batch, row int) string {
	if k.plan.Series == nil {
		return ""
	}
	k.tags = k.tags[:0]
	for _, tag := range k.plan.Series.Tags {
		if tag >= 0 {
			k.tags = append(b.Columns[tag].AppendCell(k.tags, row), 0)
		}
	}
	return string(k.tags)
}
