package charset

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// westernFit checks a reading as windows-1252, in which nearly any bytes
// decode. It counts the characters that stand where Western writing puts
// them, and those that do not, which are a reason to ask. Other scripts
// come out as rows of accents, and as signs inside words.
func westernFit(text []byte) (fits, misfits int) {
	runes := []rune("\n\n\n" + string(text) + "\n\n\n\n") // so that each has neighbours
	for i, r := range runes {
		switch {
		case r < unicode.MaxASCII:
		case isAccented(r) && letterFits(runes[i-2:i+3]) && !mayBeEastern(string(runes[i-1:i+5])), signFits(runes[i-3 : i+4]):
			fits++
		default:
			misfits++
		}
	}
	return fits, misfits
}

// westernUse has the places of the letters whose bytes are č, ę, ă, ń, ř, ć, ě, ň, ő, ů, ű, ď
// and ś in windows-1250. It is matched from the character before the letter.
var westernUse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` +
		`[^aeou]è(?:[b-df-hlmnp-tvz]{1,2}(?:e|ue)|s\PL)|[^aeiou]è\PL|.ê[cmnpqstlv]|[cv]ê\PL|.ã[oe]|.õe|[aeiouáéíóú]ñ[aeiouáéíóú]|` +
		`[^aeiouáí][øæ][^aeiouáíé]|[dlst]ì\PL|[^aeuí]ò\PL|[iors]ù\PL|.û[trln]|[aeiou]ï\pL|.œ[uie])`)
})

// mayBeEastern judges the second of some characters.
func mayBeEastern(around string) bool {
	_, size := utf8.DecodeRuneInString(around)
	letter, _ := utf8.DecodeRuneInString(around[size:])
	return strings.ContainsRune("èêãõñøæìòùûïœ", unicode.ToLower(letter)) && !westernUse().MatchString(around)
}

// amongLetters reports whether most characters past ASCII follow an ASCII
// letter, as accents do and the characters of other scripts do not.
func amongLetters(text []byte) bool {
	lead, last := 0, ' '
	for _, r := range string(text) {
		switch {
		case r < unicode.MaxASCII:
		case isPlain(last):
			lead++
		default:
			lead--
		}
		last = r
	}
	return lead > 0
}

// isAccented leaves out Icelandic's letters, whose bytes are Turkish more often.
func isAccented(r rune) bool {
	return 'À' <= r && r <= 'ü' && !strings.ContainsRune("×÷ÐÝÞð", r) || r == 'œ' || r == 'š' || r == 'ž'
}

func isPlain(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }

func isWordy(r rune) bool { return isPlain(r) || isAccented(r) }

// letterFits judges the middle one of five characters.
func letterFits(around []rune) bool {
	before, r, after := around[1], around[2], around[3]
	switch {
	case unicode.IsUpper(r) && unicode.IsLower(before):
		return false
	case isAccented(before):
		return pairFits(around[0], before, r, after)
	case isAccented(after):
		return pairFits(before, r, after, around[4])
	case isPlain(before), isPlain(after):
		return true
	}
	// A word of one letter, between others.
	return strings.ContainsRune("àèé", r) && before == ' ' && after == ' ' && isWordy(around[0])
}

// pairFits tells "ção" and "créé" from one CJK character beside ASCII.
func pairFits(before, first, second, after rune) bool {
	if isAccented(before) || isAccented(after) {
		return false
	}
	return isPlain(after) && (isPlain(before) || unicode.IsLower(second)) ||
		isPlain(before) && unicode.IsLower(first) && unicode.IsLower(second)
}

// signFits judges the middle one of seven characters.
func signFits(around []rune) bool {
	before, r, after := around[2], around[3], around[4]
	// From '@' up, a byte may be the second of a double-byte character.
	alone := before < unicode.MaxASCII && after < '@'
	switch r {
	case '\u00A0':
		return true
	case '£', '€', '¥', '¢': // £5, £m and £bn, but not Łukasz
		return alone && !isPlain(before) || !isWordy(before) && before != r && r != '¥' && isPlain(after) && around[5] < unicode.MaxASCII && (!isPlain(around[5]) || !isPlain(around[6]))
	case '°', 'º', 'ª':
		return alone || before < unicode.MaxASCII && strings.ContainsRune("CFKNSEWc])", after)
	case 'µ':
		return alone || before < unicode.MaxASCII && strings.ContainsRune("AFHJLMSTVWCgmsl]", after)
	case '²', '³': // m³ and kg/cm², but not miał
		return before < unicode.MaxASCII && (after < '@' || after == ']') && (before == 'm' || !isPlain(around[1]))
	case '’', '´':
		return isWordy(before) && (after < '@' || isWordy(after)) || alone
	case '‘', '“', '«', '¿', '¡', '„':
		return before < '@' && (after < '@' || isWordy(after) && (around[5] < '@' || isWordy(around[5])) && around[5] != '\n')
	case '”', '»', '®', '™', '…':
		return after < '@' && (before < unicode.MaxASCII || isAccented(before) && isPlain(around[1]))
	case '–', '—', '·', '×':
		return alone || before < unicode.MaxASCII && before != '\n' && isPlain(after)
	case '±', '©', '§', '•', '¼', '½', '¾', '‰', '÷', '†', '‡':
		return alone && !isPlain(before)
	}
	return false
}
