package charset

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gogs/chardet"

	"rowmill/core/internal/table"
)

const (
	mostChoices = 12

	// noOpinion is chardet's confidence in a multi-byte encoding that merely could be.
	noOpinion = 10
)

// usual are the encodings that a Question offers beside those that chardet names.
var usual = []string{westernName, "windows-1250", "windows-1251", "GB18030", "Shift_JIS", "EUC-KR", "Big5", "macintosh", "IBM850", "windows-1254", "windows-1257"}

// windowsTwin gives the code page that chardet reports under an ISO name when
// it has seen no byte from 0x80 to 0x9F.
var windowsTwin = map[string]string{
	"ISO-8859-2": "windows-1250", "ISO-8859-7": "windows-1253",
	"ISO-8859-8": "windows-1255", "ISO-8859-9": "windows-1254",
}

// Detect returns the encoding of text that has no byte-order mark. window is
// up to 1 MB from the start of the first line that is not ASCII, and cut says
// that the input goes on. There is no Guess for valid UTF-8. Where the text
// leaves doubt and fallback is "", the error is a Question.
func Detect(window []byte, cut bool, fallback string) (name string, guess *table.Guess, err error) {
	if cut {
		window = trimPartial(window)
	}
	if utf8.Valid(window) {
		return utf8Name, nil, nil
	}
	if isDamagedUTF8(window) {
		return utf8Name, &table.Guess{Setting: setting, Text: "The text is read as UTF-8, though a few bytes are not; their rows are rejected."}, nil
	}
	s := newSample(window)
	if example := plainlyUTF8(window); example != nil {
		if fallback == mixedName {
			return mixedName, nil, nil
		}
		return "", nil, s.questionOfMixture(example)
	}
	readings := s.rank()
	chosen, reason := s.choose(readings), ""
	if chosen == nil {
		if fallback == "" {
			return "", nil, s.question(readings)
		}
		if chosen, err = Lookup(fallback); err != nil {
			table.AsProblem(err, table.BadSetting).Setting = "fallback-encoding"
			return "", nil, err
		}
		reason = ", the fallback encoding"
	}
	text := fmt.Sprintf("The text is read as %s%s, which gives %q.", chosen.name, reason, table.Excerpt(chosen.Decode(nil, s.example())))
	return chosen.name, &table.Guess{Setting: setting, Text: text}, nil
}

// trimPartial drops a UTF-8 character that the end of the window may have split.
func trimPartial(window []byte) []byte {
	for back := 1; back < utf8.UTFMax && back <= len(window); back++ {
		if at := len(window) - back; utf8.RuneStart(window[at]) {
			if !utf8.FullRune(window[at:]) && !isASCII(window[:at]) {
				return window[:at]
			}
			break
		}
	}
	return window
}

// isDamagedUTF8 reports whether good characters outweigh bad bytes. Other
// encodings make a good character by chance, but seldom a whole good field.
func isDamagedUTF8(window []byte) bool {
	var good, bad, goodFields, badFields int
	for field := range fields(window) {
		fieldGood, fieldBad := countCharacters(field)
		good, bad = good+fieldGood, bad+fieldBad
		if fieldBad == 0 {
			goodFields++
		} else {
			badFields++
		}
	}
	return good >= 4*bad || good >= bad && goodFields >= badFields
}

// countCharacters counts the multi-byte characters and invalid bytes of UTF-8.
func countCharacters(text []byte) (good, bad int) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		text = text[size:]
	}
	return good, bad
}

// reading is the sample in one encoding.
type reading struct {
	*Codec
	text       []byte
	confidence int
}

// read decodes the sample, and reports whether that left little or no damage.
func (s sample) read(name string, confidence int) (reading, bool) {
	codec, err := Lookup(name)
	if err != nil || codec.unit > 1 {
		return reading{}, false
	}
	text := codec.Decode(nil, s.text)
	good, bad := countCharacters(text)
	return reading{codec, text, confidence}, bad*20 <= good
}

// rank returns chardet's answers in which the sample decodes, best first.
func (s sample) rank() []reading {
	results, _ := chardet.NewTextDetector().DetectAll(s.text) // its only error is to have no answer
	var readings []reading
	for _, result := range results {
		if result.Charset == "ISO-8859-1" {
			result.Charset = westernName
		}
		if r, ok := s.read(result.Charset, result.Confidence); ok && !r.IsUTF8() {
			readings = append(readings, r)
		}
	}
	// chardet leaves ties in the order in which its goroutines end.
	slices.SortFunc(readings, func(a, b reading) int {
		return cmp.Or(b.confidence-a.confidence, commonness(b.name)-commonness(a.name), strings.Compare(a.name, b.name))
	})
	return readings
}

func commonness(name string) int {
	if i := slices.Index(usual, name); i >= 0 {
		return len(usual) - i
	}
	return 0
}

// choose takes windows-1252 for text that is plainly Western, chardet's answer if
// that is sure, and else returns nil.
func (s sample) choose(readings []reading) *Codec {
	western, _ := s.read(westernName, 0)
	fits, misfits := westernFit(western.text)
	switch {
	case len(readings) == 0 || readings[0].confidence <= noOpinion:
		// chardet knows words, and has nothing to say of a price or a unit.
	case bytes.Equal(readings[0].text, western.text):
		if misfits*12 <= fits || readings[0].confidence >= 50 && misfits*2 <= fits {
			return western.Codec
		}
	case s.isSure(readings) && (misfits > 0 || readings[0].confidence == 100):
		return s.settleTwins(readings[0])
	}
	if misfits == 0 {
		return western.Codec
	}
	return nil
}

// isSure reports whether the best reading is well ahead of all that differ
// from it. A few words can score high by chance, and lists of names score low.
func (s sample) isSure(readings []reading) bool {
	best, rival := readings[0], 0
	for _, r := range readings[1:] {
		if !bytes.Equal(r.text, best.text) && (r.confidence != noOpinion || !s.isMultiByte(r)) {
			rival = max(rival, r.confidence)
		}
	}
	characters, bad := countCharacters(best.text)
	if best.name == "EUC-KR" && bytes.ContainsFunc(best.text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) && characters < 200 {
		return false // Chinese reads as Hangul mixed with Han, which Korean tables seldom are
	}
	if s.isMultiByte(best) {
		return characters >= 20 && bad*40 <= characters && best.confidence >= max(50, rival+20) && !amongLetters(best.text)
	}
	return characters > 10 && best.confidence >= max(90, 2*rival) ||
		characters >= 60 && (best.confidence >= max(30, 2*rival) || best.confidence >= max(15, 5*rival) && !amongLetters(best.text))
}

func (s sample) isMultiByte(r reading) bool { return utf8.RuneCount(r.text) < len(s.text) }

// settleTwins prefers a Windows code page to the ISO one that reads the same or
// worse, and returns nil if both could be right, since chardet cannot tell.
func (s sample) settleTwins(best reading) *Codec {
	twin, ok := s.read(windowsTwin[best.name], 0)
	switch {
	case !ok:
		return best.Codec
	case bytes.Equal(twin.text, best.text), utf8.Valid(twin.text) && !utf8.Valid(best.text):
		return twin.Codec
	}
	return nil
}

func (s sample) question(readings []reading) *table.Problem {
	var names []string
	for _, r := range readings {
		if r.confidence > noOpinion && len(names) < 4 {
			names = append(names, windowsTwin[r.name], r.name)
		}
	}
	example := s.example()
	var choices []table.Choice
	var shown []string
	seen := map[string]bool{}
	for _, name := range append(names, usual...) {
		r, ok := s.read(name, 0)
		if !ok || seen[string(r.text)] || len(choices) == mostChoices {
			continue
		}
		seen[string(r.text)] = true
		label := table.Excerpt(r.Decode(nil, example))
		choices = append(choices, table.Choice{Value: r.name, Label: label})
		if len(shown) < 4 {
			shown = append(shown, fmt.Sprintf("%q in %s", label, r.name))
		}
	}
	choices = append(choices, table.Choice{Value: utf8Name, Label: "damaged text, whose rows are rejected"})
	return &table.Problem{
		Kind: table.Question, Setting: setting, Choices: choices, Value: table.Excerpt(example),
		Message: "the text is not UTF-8, and its encoding is unclear: a field reads " + strings.Join(shown, ", "),
		Remedy:  "name the encoding with --encoding",
	}
}

// plainlyUTF8 returns a field that shows that part of a text is UTF-8, or nil.
func plainlyUTF8(window []byte) (example []byte) {
	plain, all := 0, 0
	for field := range fields(window) {
		all++
		if isPlainlyUTF8(field) {
			example, plain = field, plain+1
		}
	}
	// Of many fields in a multi-byte encoding, a few pass by chance.
	if plain*100 < all {
		return nil
	}
	return example
}

func (s sample) questionOfMixture(valid []byte) *table.Problem {
	s.fields = slices.DeleteFunc(s.fields, utf8.Valid)
	both := slices.Concat(bytes.TrimSpace(valid), []byte(" / "), s.example())
	label := func(name string) string {
		codec, _ := Lookup(name)
		return table.Excerpt(codec.Decode(nil, both))
	}
	return &table.Problem{
		Kind: table.Question, Setting: setting, Value: table.Excerpt(both),
		Message: fmt.Sprintf("the text is UTF-8 in places, such as %q, but much of it is not", table.Excerpt(valid)),
		Remedy:  "name the encoding with --encoding",
		Choices: []table.Choice{
			{Value: mixedName, Label: label(mixedName)},
			{Value: westernName, Label: label(westernName)},
			{Value: utf8Name, Label: "only the rows in UTF-8; the others are rejected"},
		},
	}
}
