package jsonrows

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"

	"rowmill/core/internal/table"
)

// quotedRoom is the most bytes that jsontext quotes in an error: a surrogate pair.
const quotedRoom = 12

// damage is what is wrong with a record, and where.
type damage struct {
	at      int
	cut     bool // the input ends within the record
	explain func() *table.Problem
}

// readDamaged rejects the record at start, which flatten refused, or fails if
// there is no telling where the next one starts.
func (r *Reader) readDamaged(start int) error {
	switch {
	case len(r.cells) > table.MaxColumns:
		return r.locate(start, tooManyColumns())
	case r.tooWide():
		return r.locate(start, namesTooLong())
	}
	d, err := r.diagnose(start)
	if err != nil {
		return err
	}
	if !r.shape.Array {
		return r.skipLines(start, d)
	}
	if d.cut {
		return r.locate(start, unclosed())
	}
	e := skim(r.data, start)
	after := skipSpace(r.data, e.end)
	if after == len(r.data) && !r.final && len(r.data) == len(r.block.Data) {
		return ErrShort
	}
	if c := peek(r.data, after); !e.closed || e.end <= d.at || r.data[start] == ',' || c != ',' && c != ']' {
		problem := d.explain()
		problem.Remedy = "mend the JSON there, since the records after it cannot be told apart"
		return r.locate(d.at, problem)
	}
	next, err := r.separator(e.end)
	if err != nil {
		return err
	}
	r.block.Reject(start, e.end, d.at, d.explain)
	r.advance(next)
	return nil
}

// diagnose asks jsontext what is wrong with the record at start.
func (r *Reader) diagnose(start int) (damage, error) {
	_, d, err := r.check(r.data[start:])
	d.at += start
	first, clash := r.data[start], r.clash
	switch {
	case errors.Is(err, errTooDeep):
		return d, r.locate(start, tooDeep())
	case err != nil || d.explain != nil:
		return d, err
	case clash != nil:
		d.explain = func() *table.Problem { return nameClash(clash.text) }
	case r.shape.Opener != 0 && first != r.shape.Opener:
		d.explain = func() *table.Problem { return wrongKind(first, r.shape.Opener) }
	case r.shape.Opener == 0:
		// jsontext reads 01 as two numbers.
		return r.junk(start + 1), nil
	default:
		return d, r.locate(start, table.Errorf(table.Bug, "a sound JSON record could not be read"))
	}
	return d, nil
}

var errTooDeep = errors.New("nested too deep")

// check reads one value with jsontext, and returns its length or its damage.
func (r *Reader) check(data []byte, options ...jsontext.Options) (int, damage, error) {
	decoder := r.decode(data, options...)
	_, err := decoder.ReadToken()
	for err == nil && decoder.StackDepth() > 0 {
		if decoder.StackDepth() > table.MaxNesting {
			return 0, damage{}, errTooDeep
		}
		_, err = decoder.ReadToken()
	}
	if err == nil {
		return int(decoder.InputOffset()), damage{}, nil
	}
	d := damage{at: len(data), cut: true, explain: cutShort}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		at := int(syntax.ByteOffset)
		d = damage{at: at, explain: func() *table.Problem { return badSyntax(syntax, data[at:]) }}
	}
	if !r.final && d.at+quotedRoom > len(data) {
		return 0, d, ErrShort
	}
	return 0, d, nil
}

// junk is the damage of a line that goes on after its record, which ends at end.
func (r *Reader) junk(end int) damage {
	at := skipSpace(r.data, end)
	rest := r.data[at:]
	return damage{at: at, explain: func() *table.Problem {
		return badData(rest, "the line goes on after the JSON record", "put each record on a line of its own")
	}}
}

// skipLines rejects a record of a sequence as far as its line goes or, if it is
// pretty-printed, as far as the next line that opens a record.
func (r *Reader) skipLines(start int, d damage) error {
	data := r.data
	end := lineEnd(data, start)
	if opener := r.shape.Opener; opener != 0 &&
		(r.shape.Pretty || data[start] == opener && skipBlanks(data, start+1) == end) {
		mark := append([]byte(cmp.Or(r.shape.Margin, "\n")), opener)
		if found := bytes.Index(data[end:], mark); found >= 0 {
			end += found
		} else {
			end = len(data)
		}
	}
	next := skipSpace(data, end)
	if next == len(data) && !r.final {
		return ErrShort
	}
	for isSpace(data[end-1]) {
		end--
	}
	if d.cut || d.at >= end {
		d = damage{at: start, explain: cutShort}
	}
	end = skipBreak(data, skipBlanks(data, end))
	r.block.Reject(start, end, d.at, d.explain)
	r.block.Blank += table.CountLines(data[end:next])
	r.advance(next)
	return nil
}

// checkComma checks what lies between a record of an array and the next.
func (r *Reader) checkComma(end, comma, next int) error {
	closes := peek(r.data, next) == ']'
	switch {
	case next == len(r.data):
		return r.locate(end, unclosed())
	case closes && next > comma:
		return r.locate(comma, badData(nil, "a comma follows the last record", "remove it"))
	case !closes && next == comma:
		return r.locate(next, badData(r.data[next:next+1], "a comma or ] must follow a record", "mend the JSON there"))
	}
	return nil
}

// readClosing reads the array's bracket at start, and the rest of any object
// around it.
func (r *Reader) readClosing(start int) error {
	end := start + 1
	if len(r.shape.Path) > 0 {
		var document []byte
		for _, key := range r.shape.Path {
			document = append(appendString(append(document, '{'), []byte(key)), ':')
		}
		document = append(document, '[')
		shift := start - len(document)
		document = append(document, r.data[start:]...)
		size, d, err := r.check(document, jsontext.AllowInvalidUTF8(true))
		switch {
		case errors.Is(err, errTooDeep):
			return r.locate(start, tooDeep())
		case err != nil:
			return err
		case d.cut:
			return r.locate(start, badData(nil, "the input ends before the JSON object's closing }", getWhole))
		case d.explain != nil:
			return r.locate(max(shift+d.at, start), d.explain())
		}
		if rivals := outlineOf(document, 0).tables(); r.shape.Guessed && len(rivals) > 0 {
			return whichKey(append([]string{r.shape.Key}, rivals...))
		}
		end = shift + size
	}
	r.advance(end)
	r.block.State = afterArray
	return nil
}

// readEnd reads the white space that ends the input.
func (r *Reader) readEnd() error {
	b := r.block
	end := skipSpace(b.Data, b.Used)
	if end < len(b.Data) {
		problem := badData(b.Data[end:end+1], "the input goes on after the end of the JSON", "remove the rest, or make it a file of its own")
		if len(r.shape.Path) > 0 && b.Data[end] == '{' {
			problem.Setting = keySetting
			problem.Remedy = fmt.Sprintf("if each object is a record, set %s to %q", keySetting, wholeObject)
		}
		return r.locate(end, problem)
	}
	if !b.Final && b.Data[end-1] == '\r' {
		end--
	}
	r.advance(end)
	return nil
}

func (r *Reader) tooLong(start int) error {
	what := "a JSON record"
	if r.shape.Array && r.data[start] == ']' {
		what = "what follows the records"
	}
	size := fmt.Sprintf("%d bytes", r.maxRecord())
	if r.maxRecord()%(1<<20) == 0 {
		size = fmt.Sprintf("%d MB", r.maxRecord()>>20)
	}
	return r.locate(start, pastLimit(what+" is longer than "+size, "split it, or look for a missing bracket or quote"))
}
