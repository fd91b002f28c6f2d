package engine

import (
	"bytes"
	"errors"
	"fmt"

	"rowmill/core/internal/block"
	"rowmill/core/internal/charset"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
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
	in.start = position{offset: int64(len(h.mark) + h.rawLen(offset)), lines: int64(table.CountLines(h.text[:offset]))}
}

// openText reads more and more of the start of a text until its first row is in view.
func (j *job) openText(in *input, raw []byte, final bool) error {
	if problem := charset.Binary(raw); problem != nil {
		return problem
	}
	markSize, err := in.readMark(raw)
	for err == nil {
		if in.codec == nil && block.ASCIIPrefix(raw) < len(raw) {
			if err := in.decideEncoding(0); err != nil {
				return err
			}
		}
		h := &head{mark: raw[:markSize], raw: raw[markSize:], text: raw[markSize:], codec: in.codec, whole: final}
		if in.codec != nil && !in.codec.IsUTF8() {
			h.text = in.codec.Decode(nil, h.raw)
		}
		if err := j.openHead(in, h); !errors.Is(err, format.ErrShort) {
			return err
		}
		if len(h.text) > j.Resources.RecordBytes {
			problem := table.Errorf(table.Limit, "no row ends within the limit of %d MB for a record", j.Resources.RecordBytes>>20)
			problem.Remedy = "check the line ends and the encoding"
			return problem
		}
		size := min(4*len(raw), max(j.Resources.RecordBytes+headBytes, len(raw)*3/2))
		raw, final, err = in.source.Read(nil, 0, size)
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
	if in.plan != nil {
		revised := *in.plan
		revised.Recipe.Input.Encoding = in.settings.Encoding
		in.plan = &revised
	}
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
	in.rejectsHead = append(bytes.Clone(h.mark), h.raw[h.rawLen(t.HeaderStart):h.rawLen(t.Start)]...)
	return nil
}
