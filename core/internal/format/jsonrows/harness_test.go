package jsonrows

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// outcome is all that reading an input gives.
type outcome struct {
	Names        []string
	Rows         []string // name=literal or name="string", sorted by name
	Records      []string
	Faults       []string // the record, then its Problem
	Lines, Blank int
	Err          string
}

// setup says how to read: the columns, if they are fixed, and the cuts.
type setup struct {
	key       string
	names     []string
	maxRecord int
	step      int // bytes that each Block has before its Limit; 0 for all
	slack     int // bytes that it has past its Limit, at first
}

func showCell(name string, text []byte, literal bool) string {
	if literal {
		return name + "=" + string(text)
	}
	return fmt.Sprintf("%s=%q", name, text)
}

func showRow(cells []string) string {
	slices.Sort(cells)
	return strings.Join(cells, " ")
}

func inspectAll(t testing.TB, input []byte, key string) (Shape, error) {
	t.Helper()
	found, _, err := Inspect(input, true, key)
	text, jsonErr := json.Marshal(found)
	var shape Shape
	if jsonErr != nil || json.Unmarshal(text, &shape) != nil {
		t.Fatalf("the Shape %+v does not survive JSON: %v", found, jsonErr)
	}
	return shape, err
}

func readAll(t testing.TB, input string, s setup) outcome {
	t.Helper()
	shape, err := inspectAll(t, []byte(input), s.key)
	if err != nil {
		return outcome{Err: err.Error()}
	}
	return readShape(t, []byte(input), shape, s)
}

// readShape reads Block after Block, as a coordinator does.
func readShape(t testing.TB, input []byte, shape Shape, s setup) (out outcome) {
	t.Helper()
	reader := NewReader(shape, s.names, s.names == nil)
	out.Lines = table.CountLines(input[:shape.Start])
	if s.step == 0 {
		s.step = len(input)
	}
	var state uint8
	for at, slack := shape.Start, s.slack; at < len(input); {
		end := min(at+s.step+slack, len(input))
		data := append(make([]byte, 0, end-at+slack), input[at:end]...)
		block := table.Block{Data: data, Limit: min(s.step, len(data)), Final: end == len(input), MaxRecord: s.maxRecord, Explain: true, State: state}
		reader.Reset(&block)
		for batch := new(table.Batch); ; {
			more, err := reader.Next(batch)
			if err != nil {
				problem := table.AsProblem(err, table.Bug)
				if problem.Kind == table.Bug {
					t.Fatalf("%q: %v", input, err)
				}
				if problem.Line > 0 {
					problem.Line += int64(out.Lines)
				}
				return outcome{Err: string(problem.Kind) + ": " + problem.Error()}
			}
			if !more {
				break
			}
			out.addBatch(t, batch, data)
		}
		if !bytes.Equal(data, input[at:end]) || block.Lines != table.CountLines(data[:block.Used]) {
			t.Fatalf("%q: the Data changed, or Lines is wrong: %+v", input, block)
		}
		out.addBlock(&block)
		slack = s.slack
		if block.Used == 0 {
			if block.Final {
				t.Fatalf("%q: stuck at %d", input, at)
			}
			slack = len(data) + len(data)/8
		}
		at, state = at+block.Used, block.State
	}
	if shape.Array && state != afterArray {
		t.Fatalf("%q: the array never closed, without an error", input)
	}
	return out
}

func (out *outcome) addBatch(t testing.TB, batch *table.Batch, data []byte) {
	if batch.Rows > table.BatchRows(len(batch.Columns)) {
		t.Fatalf("%d rows of %d columns", batch.Rows, len(batch.Columns))
	}
	for row, record := range batch.Records {
		var cells []string
		for i := range batch.Columns {
			if c := &batch.Columns[i]; !c.IsNull(row) {
				cells = append(cells, showCell(c.Name, c.Bytes(row), c.Literal[row]))
			} else if c.Spans[row] != (table.Span{}) {
				t.Fatalf("a null has the span %v", c.Spans[row])
			}
		}
		out.Rows = append(out.Rows, showRow(cells))
		out.Records = append(out.Records, string(data[record.Start:record.End]))
	}
}

func (out *outcome) addBlock(block *table.Block) {
	for _, name := range block.NewNames {
		name = table.DecodeLate(name).Name()
		if !slices.Contains(out.Names, name) {
			out.Names = append(out.Names, name)
		}
	}
	for _, fault := range block.Faults {
		fault.Problem.Line = int64(out.Lines + 1 + table.CountLines(block.Data[:fault.At]))
		out.Faults = append(out.Faults, string(block.Data[fault.Record.Start:fault.Record.End]), fault.Problem.Error())
	}
	out.Lines += block.Lines
	out.Blank += block.Blank
}

// readAtEveryCut checks that no cut changes the outcome, and returns it.
func readAtEveryCut(t *testing.T, input string, s setup) outcome {
	t.Helper()
	want := readAll(t, input, s)
	for s.step = 1; s.step < len(input); s.step++ {
		for _, s.slack = range []int{0, 1, 7, len(input)} {
			if got := readAll(t, input, s); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q with %+v:\n got %#v\nwant %#v", input, s, got, want)
			}
		}
	}
	return want
}
