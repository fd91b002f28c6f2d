package lineprotocol

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

// kind is the type of a field's value. Kinds are bits, so that a column can have several.
type kind uint8

const (
	float kind = 1 << iota
	integer
	unsigned
	boolean
	quoted
)

// pair is a tag or a field, as it is written, but without a string's quotes or an integer's suffix.
type pair struct {
	key, value []byte
	kind       kind
	number     int64 // of an integer or a boolean, or the bits of an unsigned one
}

// point is one line. It points into the text that it was read from.
type point struct {
	measurement  []byte
	tags, fields []pair
	time         int64
	hasTime      bool
}

var (
	errNoFields    = errors.New("the line has no fields")
	errTag         = errors.New("a tag is not KEY=VALUE")
	errField       = errors.New("a field is not KEY=VALUE")
	errValue       = errors.New("a field's value is not a number, a boolean or a string in double quotes")
	errRange       = errors.New("a number is too large for its type")
	errUnclosed    = errors.New("a string has no closing quote")
	errTime        = errors.New("the timestamp is not a whole number")
	errEncoding    = errors.New("the line has bytes that are not UTF-8")
	errRepeatedKey = errors.New("a key is repeated")
)

// longestBreak is how far a string may run on past its line. The specification
// allows no line break in one, but InfluxDB stores and exports them.
const longestBreak = 64 << 10

// The bytes that end a name, unless a backslash precedes them.
const (
	endsMeasurement = 1 << iota
	endsKey
)

var ends = [256]uint8{',': endsMeasurement | endsKey, ' ': endsMeasurement | endsKey, '=': endsKey}

func nameEnd(line []byte, i int, class uint8) int {
	for ; i < len(line); i++ {
		if ends[line[i]]&class != 0 && (i == 0 || line[i-1] != '\\') {
			break
		}
	}
	return i
}

// cutLine returns the first line without its line end, and its length with it.
func cutLine(data []byte) (line []byte, size int) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return bytes.TrimSuffix(data[:end], []byte{'\r'}), end + 1
	}
	return bytes.TrimSuffix(data, []byte{'\r'}), len(data)
}

func skipBlanks(line []byte, i int) int {
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return i
}

// measurementOf returns the name that starts a line, or nil if the line is blank
// or a comment. An export's statement that makes its database counts as one.
func measurementOf(line []byte) []byte {
	line = line[skipBlanks(line, 0):]
	if len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("CREATE DATABASE ")) {
		return nil
	}
	return line[:nameEnd(line, 0, endsMeasurement)]
}

// read reads the point that starts data, and returns its length with its line
// end. A line that is no point has the length of that one line.
func (p *point) read(data []byte) (size int, err error) {
	line, size := cutLine(data)
	end, err := p.parse(data, len(line))
	if err == nil && !utf8.Valid(data[:end]) {
		err = errEncoding
	}
	if err != nil || end <= size {
		return size, err
	}
	_, rest := cutLine(data[end:])
	return end + rest, nil
}

// parse is given the end of the first line, and returns that of the last.
func (p *point) parse(data []byte, end int) (int, error) {
	line := data[:end]
	start := skipBlanks(line, 0)
	i := nameEnd(line, start, endsMeasurement)
	p.measurement, p.tags, p.fields, p.hasTime = line[start:i], p.tags[:0], p.fields[:0], false
	for i < len(line) && line[i] == ',' {
		equals := nameEnd(line, i+1, endsKey)
		if equals == i+1 || equals == len(line) || line[equals] != '=' {
			return 0, errTag
		}
		next := nameEnd(line, equals+1, endsMeasurement)
		if next == equals+1 {
			return 0, errTag
		}
		p.tags, i = append(p.tags, pair{key: line[i+1 : equals], value: line[equals+1 : next]}), next
	}
	i = skipBlanks(line, i)
	if i == len(line) || len(p.measurement) == 0 {
		return 0, errNoFields
	}
	for {
		equals := nameEnd(line, i, endsKey)
		if equals == i || equals+1 >= len(line) || line[equals] != '=' {
			return 0, errField
		}
		p.fields = append(p.fields, pair{key: line[i:equals]})
		field := &p.fields[len(p.fields)-1]
		if line[equals+1] == '"' {
			closing := closingQuote(data[:min(len(data), end+longestBreak)], equals+2)
			if closing < 0 {
				return 0, errUnclosed
			}
			if closing >= len(line) {
				rest, _ := cutLine(data[closing:])
				line = data[:closing+len(rest)]
			}
			field.value, field.kind, i = line[equals+2:closing], quoted, closing+1
		} else {
			i = nameEnd(line, equals+1, endsMeasurement)
			if err := field.setValue(line[equals+1 : i]); err != nil {
				return 0, err
			}
		}
		if i == len(line) || line[i] != ',' {
			break
		}
		i++
	}
	if i < len(line) && line[i] != ' ' {
		return 0, errValue
	}
	if text := bytes.TrimRight(line[skipBlanks(line, i):], " \t"); len(text) > 0 {
		var err error
		if p.time, err = strconv.ParseInt(string(text), 10, 64); err != nil {
			return 0, errTime
		}
		p.hasTime = true
	}
	return len(line), nil
}

func closingQuote(data []byte, i int) int {
	for ; i < len(data); i++ {
		switch data[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// setValue reads a value that has no quotes.
func (f *pair) setValue(text []byte) (err error) {
	if len(text) == 0 {
		return errField
	}
	f.value = text
	switch last := len(text) - 1; {
	case text[0] > '9':
		switch string(text) {
		case "t", "T", "true", "True", "TRUE":
			f.kind, f.number = boolean, 1
		case "f", "F", "false", "False", "FALSE":
			f.kind, f.number = boolean, 0
		default:
			return errValue
		}
	case text[last] == 'i':
		f.value, f.kind = text[:last], integer
		f.number, err = strconv.ParseInt(string(f.value), 10, 64)
	case text[last] == 'u':
		var bits uint64
		f.value, f.kind = text[:last], unsigned
		bits, err = strconv.ParseUint(string(f.value), 10, 64)
		f.number = int64(bits)
	default:
		f.kind, err = float, checkFloat(text)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, strconv.ErrRange):
		return errRange
	}
	return errValue
}

// checkFloat leaves to strconv only what is more than digits around a point.
func checkFloat(text []byte) error {
	digits, points := 0, 0
	for _, c := range bytes.TrimPrefix(text, []byte{'-'}) {
		switch {
		case c-'0' <= 9:
			digits++
		case c == '.':
			points++
		case c|0x20 == 'e' || c == '+' || c == '-':
			points += 2
		default:
			return errValue
		}
	}
	if digits > 0 && digits < 300 && points <= 1 {
		return nil
	}
	_, err := strconv.ParseFloat(string(text), 64)
	return err
}

// The bytes before which a backslash is an escape. Before any other it is itself.
const (
	measurementEscapes = ", "
	keyEscapes         = ",= "
	stringEscapes      = `"\`
)

func appendUnescaped(dst, text []byte, escapes string) []byte {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return append(dst, text...)
		}
		if strings.IndexByte(escapes, text[at+1]) >= 0 {
			dst, text = append(append(dst, text[:at]...), text[at+1]), text[at+2:]
		} else {
			dst, text = append(dst, text[:at+1]...), text[at+1:]
		}
	}
}
