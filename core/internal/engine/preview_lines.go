package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Lines is the two ends of a text, with each line cut short.
type Lines struct {
	Head []string `json:"head"`
	// Tail is the last lines, if Head does not reach them and they can be read at once.
	Tail []string `json:"tail"`
	// Whole says that Head ends where the text does.
	Whole bool `json:"whole"`
}

const (
	headLines = 1000
	tailLines = 100
	tailBytes = 32 << 10
)

// ReadLines returns the ends of the Job's first input, whatever table it holds.
func ReadLines(ctx context.Context, spec Job) (*Lines, error) {
	stated := spec.Recipe.Input
	// With all of the layout stated, no question about it stands in the way.
	spec.Recipe = recipe.Recipe{Input: recipe.Input{
		Encoding: stated.Encoding, FallbackEncoding: stated.FallbackEncoding,
		Delimiter: new(""), Quote: new(""), Header: new(false), SkipLines: new(0),
	}}
	spec.glance = true
	lines := new(Lines)
	err := run(ctx, spec, func(j *job) error {
		in := j.inputs[0]
		if in.reading.Binary {
			return inFile(table.Errorf(table.BadData, "this is not text"), in.name)
		}
		return lines.read(in)
	})
	return lines, err
}

func (l *Lines) read(in *input) error {
	raw, final, err := in.source.Read(nil, 0, headBytes)
	if err != nil {
		return err
	}
	all := in.splitLines(raw)
	if !final && len(all) > 1 {
		all = all[:len(all)-1] // it may be cut
	}
	l.Head, l.Whole = excerpts(all[:min(len(all), headLines)]), final && len(all) <= headLines
	rest := all[len(l.Head):]
	if !final {
		if in.direct == nil {
			return nil
		}
		from := in.direct.Size - tailBytes
		if raw, _, err = in.direct.Read(raw[:0], from-from%int64(in.unit()), 2*tailBytes); err != nil {
			return err
		}
		rest = in.splitLines(raw)
		rest = rest[min(len(rest), 1):] // it may be cut
	}
	l.Tail = excerpts(rest[max(len(rest)-tailLines, 0):])
	return nil
}

func (in *input) splitLines(text []byte) [][]byte {
	if in.codec != nil && !in.codec.IsUTF8() {
		text = in.codec.Decode(nil, text)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	return slices.Collect(bytes.Lines([]byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))))
}

func excerpts(lines [][]byte) (texts []string) {
	for _, line := range lines {
		texts = append(texts, table.Excerpt(bytes.TrimSuffix(line, []byte("\n"))))
	}
	return texts
}
