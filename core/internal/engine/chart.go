package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// ChartRequest says what to chart.
type ChartRequest struct {
	// Column is by default the first of numbers.
	Column string `json:"column"`
	// From and To bound the times, inclusively, in the unit of Charted.Times.
	From *float64 `json:"from"`
	To   *float64 `json:"to"`
	// Device, if set, has the values of Charted.Tags whose rows are drawn. Null is nil.
	Device []*string `json:"device,omitzero"`
	// Search has words that the tags of each listed device must contain.
	Search string `json:"search,omitzero"`
	// Buckets is the most points to return: by default 1000.
	Buckets int `json:"buckets"`
}

// Charted is one column reduced to its extremes in equal spans of time.
type Charted struct {
	Time string `json:"time"`
	// Columns are those that can be charted. If there is none, Column is empty
	// and only the times are checked.
	Columns []string `json:"columns"`
	Column  string   `json:"column"`
	// Tags tell devices apart. Devices has their values for the first thousand
	// that match the search, and MoreDevices says that there are others.
	Tags        []string    `json:"tags"`
	Devices     [][]*string `json:"devices"`
	MoreDevices bool        `json:"moreDevices"`
	// Dated says that Times are seconds since 1970, and not stored integers of no known unit.
	Dated bool `json:"dated"`
	// Times has the earliest time in each span that has a finite value.
	Times []float64 `json:"times"`
	Min   []float64 `json:"min"`
	Max   []float64 `json:"max"`
	// Rows counts those within the bounds. Start and End are their first and last time, printed.
	Rows  int64  `json:"rows"`
	Start string `json:"start"`
	End   string `json:"end"`
	// Bounds has Start and End as a filter compares them with the column Time, if that alone holds the time.
	Bounds []string `json:"bounds"`
	// Rejected counts the rows that could not be read, whatever their time.
	Rejected int64 `json:"rejected"`
}

// Chart reduces a column of the Job's first input, in memory that depends only
// on the number of buckets. A text input's times are read as for a TsFile.
func Chart(ctx context.Context, spec Job, request ChartRequest) (*Charted, error) {
	spec.KeepRejects, spec.Shared, spec.Separate, spec.Recipe.Values.Words = true, nil, true, "null"
	spec.Recipe.Output = recipe.Output{Format: format.SeriesOutput().Name} // so that units and footers are no rows
	chart := new(Charted)
	err := run(ctx, spec, func(j *job) error {
		p, err := j.planChart(chart, request.Column)
		if err != nil {
			return err
		}
		if err = p.reduce(chart, request); !errors.Is(err, errSurprised) {
			return err
		}
		if err := p.surveyAll(block.SurveyOutputs, nil); err != nil {
			return err
		}
		if err := p.plan(); err != nil {
			return err
		}
		return p.reduce(chart, request)
	})
	if err != nil {
		return nil, err
	}
	return chart, nil
}

// planChart finds the time and the columns of numbers, and returns a planner
// that writes only the time, the tags and then the chosen one.
func (j *job) planChart(chart *Charted, wanted string) (*planner, error) {
	r, in := &j.Recipe, j.inputs[0]
	r.OnError, r.Rename, r.Order, r.ExpandArrays = "", nil, nil, nil
	stored := in.table.Roles != nil
	j.writeAny(func(w *format.Writing) bool { return w.Series != stored })
	r.TsFile = recipe.TsFile{
		Time: r.TsFile.Time, TimeOfDay: r.TsFile.TimeOfDay, TimePattern: r.TsFile.TimePattern,
		Precision: r.TsFile.Precision, Finer: r.TsFile.Finer, Epoch: r.TsFile.Epoch, Tags: r.TsFile.Tags,
	}
	if stored {
		*r = recipe.Recipe{Version: r.Version, Input: r.Input, Values: r.Values, Output: r.Output}
		if err := j.narrow(in); err != nil {
			return nil, err
		}
	}
	chart.Tags = j.findTags(in)
	r.TsFile.Tags = []string{}
	p := j.planners()[0]
	if err := p.plan(); err != nil {
		return nil, err
	}
	r.Select = []string{p.columns[0].name}
	if !stored {
		r.TsFile.Time, r.TsFile.TimeOfDay = p.tsfile.Time, p.tsfile.TimeOfDay
		r.Values.TimeParts, r.Select = p.timeParts(), nil
		in.values.TimeParts = r.Values.TimeParts
		for _, at := range p.time.Columns() {
			r.Select = append(r.Select, p.columns[at].name)
		}
	}
	for _, output := range p.inputs[0].plan.Outputs {
		if isNumeric(output.Field.Type) && !slices.Contains(r.Select, output.Name) {
			chart.Columns = append(chart.Columns, output.Name)
		}
	}
	if wanted != "" && !slices.Contains(chart.Columns, wanted) {
		return nil, recipe.Unknown("column of numbers", wanted, chart.Columns)
	}
	chart.Time = r.Select[0]
	if len(chart.Columns) > 0 {
		reading := slices.IndexFunc(chart.Columns, func(name string) bool { return !slices.Contains(chart.Tags, name) })
		chart.Column = cmp.Or(wanted, chart.Columns[max(reading, 0)])
	}
	chart.Tags = slices.DeleteFunc(chart.Tags, func(name string) bool { return name == chart.Column })
	r.Select, r.TsFile.Tags = append(r.Select, chart.Tags...), append(r.TsFile.Tags, chart.Tags...)
	if chart.Column != "" {
		r.Select = append(r.Select, chart.Column)
	}
	if err := j.narrow(in); err != nil {
		return nil, err
	}
	p = j.planners()[0]
	return p, p.plan()
}

// findTags names the columns that tell an input's devices apart. A fault in the way is left to the chart's own plan.
func (j *job) findTags(in *input) (tags []string) {
	if stored := in.table.Roles; stored != nil {
		for _, at := range stored.Tags {
			tags = append(tags, in.columns[at].Name)
		}
		return tags
	}
	p := j.planners()[0]
	if p.plan() != nil {
		return nil
	}
	for _, at := range placesOf(p.tsfile.Tags, table.NewNameIndex(columnNames(p.columns))) {
		tags = append(tags, p.columns[at].name)
	}
	return tags
}

// writeAny plans for the first output format that has some traits.
func (j *job) writeAny(suits func(*format.Writing) bool) {
	all := format.All()
	j.output = all[slices.IndexFunc(all, func(f *format.Format) bool { return f.Write != nil && suits(f.Write) })]
	j.writing, j.Recipe.Output = j.output.Write, recipe.Output{Format: j.output.Name}
}

func isNumeric(t table.Type) bool { return t >= table.Bool && t <= table.Float64 }

var ticksPerSecond = [...]float64{table.Millis: 1e3, table.Micros: 1e6, table.Nanos: 1e9, table.Seconds: 1, table.Unitless: 1}

// reduce reads all rows into the chart, unless a late fact changes the plan.
func (p *planner) reduce(chart *Charted, request ChartRequest) error {
	in := p.inputs[0]
	schema, _ := in.plan.Written()
	drawn := 1 + len(chart.Tags)
	if len(schema) > drawn && !isNumeric(schema[drawn].Type) {
		return &Problem{Kind: table.BadData, Field: chart.Column, Message: "further on, the column does not hold numbers"}
	}
	perSecond := ticksPerSecond[schema[0].Unit]
	from, to := recipe.Or(request.From, math.Inf(-1))*perSecond, recipe.Or(request.To, math.Inf(1))*perSecond
	spans := newBuckets(min(max(cmp.Or(request.Buckets, 1000), 2), 100_000))
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	chart.Rows, chart.Rejected = 0, 0
	devices := newDeviceFilter(chart, request)

	run := p.newPass(in, func(result *block.Result) error {
		chart.Rejected += int64(result.Rejected)
		if result.Surprised {
			return errSurprised
		}
		return nil
	})
	run.phase = "converting"
	run.watcher = &block.Worker{Watch: func(point block.Point, b *table.Batch) bool {
		if point != block.AsWritten {
			return true
		}
		for row, time := range b.Columns[0].Ints[:b.Rows] {
			if b.IsDropped(row) || !devices.takes(b.Columns[1:drawn], row) || float64(time) < from || float64(time) > to {
				continue
			}
			chart.Rows, first, last = chart.Rows+1, min(first, time), max(last, time)
			if value, ok := finiteAt(b.Columns[drawn:], row); ok {
				spans.add(bucket{time: time, low: value, high: value})
			}
		}
		return false
	}}
	if err := run.run(); err != nil {
		return err
	}

	chart.Dated = schema[0].Unit != table.Unitless
	if ends := (table.Column{Field: schema[0], Ints: []int64{first, last}}); chart.Rows > 0 {
		chart.Start, chart.End = string(ends.AppendCell(nil, 0)), string(ends.AppendCell(nil, 1))
		chart.Bounds = p.bounds(chart, first, last)
	}
	for _, span := range spans.inOrder() {
		chart.Times = append(chart.Times, float64(span.time)/perSecond)
		chart.Min, chart.Max = append(chart.Min, span.low), append(chart.Max, span.high)
	}
	return nil
}

// bounds spells the chart's first and last time for a filter, which sees a column of numbers as it is.
func (p *planner) bounds(chart *Charted, first, last int64) []string {
	series := p.inputs[0].plan.Series
	if series == nil || len(p.time.Columns()) > 1 || p.tsfile.TimePattern != "" {
		return nil
	}
	epoch, isUnit := table.ParseUnit(series.TimeSpec.Epoch)
	switch precision := series.TimeSpec.Precision; {
	case series.TimeSpec.Epoch == "":
		return []string{"'" + chart.Start + "'", "'" + chart.End + "'"}
	case series.TimeSpec.Epoch == "raw" || isUnit && epoch == precision:
		return []string{fmt.Sprint(first, "L"), fmt.Sprint(last, "L")}
	case isUnit && epoch.PerSecond() < precision.PerSecond():
		ticks := float64(precision.PerSecond() / epoch.PerSecond())
		return []string{fmt.Sprintf("%.9f", float64(first)/ticks), fmt.Sprintf("%.9f", float64(last)/ticks)}
	}
	return nil
}

// finiteAt returns a row's value in the first of the columns, if it can be drawn.
func finiteAt(columns []table.Column, row int) (float64, bool) {
	if len(columns) == 0 || columns[0].IsNull(row) {
		return 0, false
	}
	if columns[0].Type < table.Float32 {
		return float64(columns[0].Ints[row]), true
	}
	value := columns[0].Floats[row]
	return value, math.Abs(value) <= math.MaxFloat64
}
