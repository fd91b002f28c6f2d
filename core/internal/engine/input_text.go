package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"rowmill/core/internal/block"
	"rowmill/core/internal/charset"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// encodingWindow is how much text, from its first accent on, decides the encoding.
const encodingWindow = 1 << 20

func (in *input) unit() int {
	if in.codec == nil {
		return 1
	}
	return in.codec.Unit()
}

// head is the start of a text input, after its byte-order mark.
type head struct {
	mark, raw, text []byte
	codec           *charset.Codec
	whole           bool
	// at is where the mark, or else raw, starts.
	at position
}

// decode sets the head's text from its bytes.
func (h *head) decode(codec *charset.Codec) *head {
	h.codec, h.text = codec, h.raw
	if codec != nil && !codec.IsUTF8() {
		h.text = codec.Decode(nil, h.raw)
	}
	return h
}

// readText reads from the input's source, as far as the end of its section.
func (in *input) readText(dst []byte, offset int64, size int) ([]byte, bool, error) {
	if in.end == 0 || offset+int64(size) < in.end {
		return in.source.Read(dst, offset, size)
	}
	data, _, err := in.source.Read(dst, min(offset, in.end), int(max(in.end-offset, 0)))
	return data, true, err
}

// rawLen returns how many bytes of raw make the first n of text.
func (h *head) rawLen(n int) int {
	if h.codec == nil || h.codec.IsUTF8() {
		return n
	}
	return h.codec.RawLen(h.raw, h.text, n)
}

// startAt makes the input's rows start at an offset of the head's text.
func (in *input) startAt(h *head, offset int) {
	in.start = position{offset: h.at.offset + int64(len(h.mark)+h.rawLen(offset)), lines: h.at.lines + int64(table.CountLines(h.text[:offset]))}
}

// openText opens an input that is text, given its first bytes.
func (j *job) openText(in *input, raw []byte, final bool) error {
	if problem := charset.Binary(raw); problem != nil {
		return problem
	}
	markSize, err := in.readMark(raw)
	if err != nil {
		return err
	}
	in.mark = bytes.Clone(raw[:markSize])
	if err := in.findStatedEnd(); err != nil {
		return err
	}
	if in.end > 0 && in.end <= int64(len(raw)) {
		raw, final = raw[:in.end], true
	}
	return j.openFrom(in, position{}, raw, final)
}

// openFrom reads more and more of a text from a line on, until its first row is in view.
func (j *job) openFrom(in *input, at position, raw []byte, final bool) (err error) {
	markSize := 0
	if at.offset == 0 {
		markSize = len(in.mark)
	}
	for err == nil {
		if in.codec == nil && block.ASCIIPrefix(raw) < len(raw) {
			if err := in.decideEncoding(at.offset); err != nil {
				return err
			}
		}
		h := (&head{mark: raw[:markSize], raw: raw[markSize:], whole: final, at: at}).decode(in.codec)
		if err := j.openHead(in, h); !errors.Is(err, format.ErrShort) {
			return err
		}
		if len(h.text) > j.Resources.RecordBytes {
			problem := table.Errorf(table.Limit, "no row ends within the limit of %d MB for a record", j.Resources.RecordBytes>>20)
			problem.Remedy = "check the line ends and the encoding"
			return problem
		}
		size := min(4*len(raw), max(j.Resources.RecordBytes+headBytes, len(raw)*3/2))
		raw, final, err = in.readText(nil, at.offset, size)
	}
	return err
}

// readMark takes the stated encoding or that of a byte-order mark, and returns
// the mark's size.
func (in *input) readMark(raw []byte) (int, error) {
	marked, size := charset.Mark(raw)
	if in.settings.Encoding == "" && marked == "" {
		return 0, nil
	}
	if in.settings.Encoding == "" {
		if err := in.setEncoding(marked); err != nil || in.codec.IsUTF8() {
			return size, err
		}
		in.guesses = append(in.guesses, table.Guess{Setting: "encoding", Text: "The text is in " + in.codec.Name() + "."})
		return size, nil
	}
	if err := in.setEncoding(in.settings.Encoding); err != nil {
		return 0, err
	}
	stated := in.codec
	if marked == "" || size == 0 && stated.Unit() == 1 {
		return 0, nil
	}
	if err := in.setEncoding(marked); err != nil {
		return 0, err
	}
	if stated.Unit() != in.codec.Unit() || stated.IsUTF8() != in.codec.IsUTF8() {
		return 0, &Problem{
			Kind: table.BadSetting, Setting: "encoding", File: in.name,
			Message: fmt.Sprintf("the encoding is set to %s, but the file starts with the mark of %s", stated.Name(), in.codec.Name()),
			Remedy:  "use --encoding " + in.codec.Name(),
		}
	}
	return size, nil
}

func (in *input) setEncoding(name string) (err error) {
	if in.codec, err = charset.Lookup(name); err != nil {
		return err
	}
	in.settings.Encoding = in.codec.Name()
	in.revisePlan()
	return nil
}

// revisePlan gives a Plan under way the settings that have been decided since.
func (in *input) revisePlan() {
	if in.plan != nil {
		revised := *in.plan
		revised.Recipe.Input = in.settings
		in.plan = &revised
	}
}

// decideEscapes has the format judge the records from the first that depends on
// a setting that is still unset. All before it reads the same, so nothing is redone.
func (j *job) decideEscapes(in *input, at position) error {
	f, _ := format.Input(in.settings.Format)
	options, err := j.options(in, f)
	if err != nil {
		return err
	}
	stated := &options.Input
	stated.SkipLines, stated.Header, stated.HeaderRows, stated.AllRows, stated.RowNames = new(0), new(false), 0, new(true), new(false)
	stated.Names = in.table.Columns.Names()
	var found *format.Table
	for size := headBytes; found == nil; size *= 4 {
		raw, final, err := in.readText(nil, at.offset, size)
		if err != nil {
			return err
		}
		found, err = f.Read.OpenText((&head{raw: raw}).decode(in.codec).text, final || size > j.Resources.RecordBytes, options)
		if err != nil && !errors.Is(err, format.ErrShort) {
			return block.Place(table.AsProblem(err, table.BadData), in.name, at.lines)
		}
	}
	was, now := in.settings, found.Settings
	if (was.Escape == nil) == (now.Escape == nil) && (was.BareQuotes == nil) == (now.BareQuotes == nil) {
		now.Escape, now.BareQuotes = cmp.Or(now.Escape, new("")), cmp.Or(now.BareQuotes, new(false))
	}
	for _, settings := range []*recipe.Input{&in.settings, in.table.RejectsSettings} {
		settings.Escape, settings.BackslashText, settings.BareQuotes = now.Escape, now.BackslashText, now.BareQuotes
	}
	for _, guess := range found.Guesses {
		if guess.Setting == "escape" || guess.Setting == "backslash-text" || guess.Setting == "bare-quotes" {
			in.guesses = append(in.guesses, guess)
		}
	}
	in.revisePlan()
	return nil
}

// decideEncoding detects the encoding at the first byte past from that is not
// ASCII. All before it reads the same in any encoding, so nothing is redone.
func (in *input) decideEncoding(from int64) error {
	const context = 256 // bytes of the line before that byte
	var window []byte
	for size := headBytes; ; size *= 2 {
		text, final, err := in.source.Read(window[:0], from, size)
		if err != nil {
			return err
		}
		first := block.ASCIIPrefix(text)
		window = text
		if first < len(text) || final {
			start := max(first-context, 0)
			from += int64(start + bytes.LastIndexAny(text[start:first], "\r\n") + 1)
			break
		}
	}
	window, final, err := in.source.Read(window[:0], from, encodingWindow)
	if err != nil {
		return err
	}
	name, guess, err := charset.Detect(window, !final, in.settings.FallbackEncoding)
	if err != nil {
		return err
	}
	if guess != nil && !final && in.direct != nil {
		// Another program may have gone on with the file in its own encoding.
		tail := max(in.direct.Size-headBytes, from+int64(len(window)))
		if window, _, err = in.source.Read(append(window, '\n'), tail, headBytes); err == nil {
			name, guess, err = charset.Detect(window, false, in.settings.FallbackEncoding)
		}
		if err != nil {
			return err
		}
	}
	if guess != nil {
		in.guesses = append(in.guesses, *guess)
	}
	return in.setEncoding(name)
}

// openHead finds the input's format, and has that find the table.
func (j *job) openHead(in *input, h *head) error {
	f, err := recognise(in.settings.Format, false, h.text, h.whole)
	if err != nil {
		return err
	}
	options, err := j.options(in, f)
	if err != nil {
		return err
	}
	t, err := f.Read.OpenText(h.text, h.whole, options)
	if err != nil {
		return err
	}
	in.adopt(f, t)
	in.startAt(h, t.Start)
	in.rejectsHead = append(bytes.Clone(in.mark), h.raw[h.rawLen(t.HeaderStart):h.rawLen(t.Start)]...)
	return nil
}
