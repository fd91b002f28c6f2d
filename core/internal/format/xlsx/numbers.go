package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/table"
)

// A date is stored as a serial: its days since 1899-12-30 or, in the 1904 system,
// since 1904-01-01. Before March 1900 Excel is a day off, as it has a 29 February.
const (
	unixSerial        = 25569 // of 1970-01-01
	serialOf1904      = 1462
	leapSerial        = 60
	firstDay, lastDay = leapSerial + 1 - unixSerial, 2932896 // 1900-03-01 and 9999-12-31
	millisPerDay      = 1000 * table.SecondsPerDay
)

// meaning is what a number format says that its numbers are.
type meaning = byte

const (
	aDate meaning = 1 << iota
	aClock
	aDuration
	withMillis
	// padded is followed, in the lower bits, by a count of digits.
	padded meaning = 1 << 7
)

// builtInMeaning knows the formats that ECMA-376 part 1, 18.8.30, gives only a
// number, the East Asian and Thai ones too.
func builtInMeaning(id int) meaning {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81:
		return aDate
	case 18, 19, 20, 21, 32, 33, 45, 75, 76, 78:
		return aClock
	case 47, 80:
		return aClock | withMillis
	case 22, 77:
		return aDate | aClock
	case 46, 79:
		return aDuration
	}
	return 0
}

// meaningOf reads a format's first section, which is for positive numbers.
func meaningOf(code string) (m meaning) {
	code = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(code), "am/pm", "h"), "general", "#")
	zeros, months, onlyZeros, numeric := 0, false, true, false
	for len(code) > 0 && code[0] != ';' {
		var inside string
		first := code[0]
		code = code[1:]
		switch first {
		case '"':
			inside, code, _ = strings.Cut(code, `"`)
		case '\\':
			inside, code = code[:min(len(code), 1)], code[min(len(code), 1):]
		case '_', '*': // pads with the next character
			code = code[min(len(code), 1):]
		case '[':
			inside, code, _ = strings.Cut(code, "]")
			if inside != "" && strings.ContainsAny(inside[:1], "hms") && strings.Trim(inside, inside[:1]) == "" {
				m |= aDuration
			}
			continue
		case 'y', 'd':
			m |= aDate
		case 'h', 's':
			m |= aClock
		case 'm':
			months = true
		case '0':
			zeros++
		case '#', '?':
			numeric = true
		case '.':
			if m&(aClock|aDuration) != 0 && strings.HasPrefix(code, "0") {
				m, code = m|withMillis, strings.TrimLeft(code, "0")
			}
			onlyZeros = false
		default:
			inside = string(rune(first))
		}
		onlyZeros = onlyZeros && strings.Trim(inside, "- ") == ""
	}
	switch {
	case zeros > 1 && onlyZeros && !numeric && !months && m == 0:
		return padded | meaning(min(zeros, 127))
	case zeros > 0 || numeric:
		return 0
	case months && m == 0:
		return aDate
	}
	return m
}

// appendNumber appends the value of a stored number, and says whether that is a number still.
func appendNumber(dst, stored []byte, m meaning, is1904 bool) (_ []byte, literal bool) {
	if m == 0 && isShortest(stored) {
		return append(dst, stored...), true
	}
	v, err := strconv.ParseFloat(string(stored), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) || bytes.ContainsAny(stored, "xX_") {
		return appendUnescaped(dst, stored), false
	}
	if m != 0 && m&padded == 0 {
		if text, ok := appendSerial(dst, v, m, is1904); ok {
			return text, false
		}
	}
	start := len(dst)
	switch abs := math.Abs(v); {
	case isShortest(stored):
		dst = append(dst, stored...)
	case abs == 0:
		dst = append(dst, '0')
	case abs >= 1e-7 && abs < 1e16:
		dst = strconv.AppendFloat(dst, v, 'f', -1, 64)
	default:
		dst = strconv.AppendFloat(dst, v, 'E', -1, 64)
	}
	if m&padded == 0 || bytes.ContainsAny(dst[start:], "-.E") {
		return dst, true
	}
	for len(dst)-start < int(m&^padded) {
		dst = append(dst[:start+1], dst[start:]...)
		dst[start] = '0'
	}
	return dst, false
}

// isShortest reports whether a stored number can stand as it is: a decimal of few
// digits, or an integer of any length, whose digits a double might not keep.
func isShortest(text []byte) bool {
	if len(text) > 1 && text[0] == '-' && string(text) != "-0" {
		text = text[1:]
	}
	point := -1
	for i, b := range text {
		if b-'0' > 9 {
			if b != '.' || point >= 0 {
				return false
			}
			point = i
		}
	}
	if point < 0 {
		return len(text) == 1 || len(text) > 1 && text[0] != '0'
	}
	return len(text) <= exactDigits+1 && text[len(text)-1] > '0' && (point == 1 || point > 1 && text[0] != '0')
}

// appendSerial appends all that a serial holds, to the millisecond, even where
// its format hides the date or the time of day. It fails outside the years 1 to 9999.
func appendSerial(dst []byte, serial float64, m meaning, is1904 bool) ([]byte, bool) {
	const firstSerial = -693593 // of 0001-01-01
	if serial < firstSerial || serial > lastDay+unixSerial+1 {
		return dst, false
	}
	millis := int64(math.Round(serial * millisPerDay))
	day, clock := table.FloorDiv(millis, millisPerDay)
	switch {
	case m&aDuration != 0, m&aDate == 0 && day <= leapSerial, day == 0 && !is1904:
		return appendDuration(dst, millis, m), true
	case is1904:
		day += serialOf1904
	case day == leapSerial:
		return appendTimeOfDay(append(dst, "1900-02-29"...), clock, m), true
	case day > 0 && day < leapSerial:
		day++
	}
	if day-unixSerial > lastDay {
		return dst, false
	}
	return appendTimeOfDay(table.AppendDate(dst, day-unixSerial), clock, m), true
}

func appendTimeOfDay(dst []byte, millis int64, m meaning) []byte {
	if millis == 0 && m&aClock == 0 {
		return dst
	}
	return appendDuration(append(dst, 'T'), millis, m)
}

// appendDuration appends hh:mm:ss, with as many hours as there are.
func appendDuration(dst []byte, millis int64, m meaning) []byte {
	if millis < 0 {
		dst, millis = append(dst, '-'), -millis
	}
	hours, minutes, seconds, fraction := millis/3600_000, byte(millis/60_000%60), byte(millis/1000%60), millis%1000
	if hours < 10 {
		dst = append(dst, '0')
	}
	dst = append(table.AppendInt(dst, hours), ':', '0'+minutes/10, '0'+minutes%10, ':', '0'+seconds/10, '0'+seconds%10)
	if fraction == 0 && m&withMillis == 0 {
		return dst
	}
	return append(dst, '.', '0'+byte(fraction/100), '0'+byte(fraction/10%10), '0'+byte(fraction%10))
}

// appendISO appends a time that is stored as text, as strict files do, in the spelling of a serial.
func appendISO(dst, stored []byte, m meaning) []byte {
	const dateTime, clock = "2006-01-02T15:04:05", "15:04:05"
	layout, text := dateTime, strings.TrimSuffix(string(stored), "Z") // a sheet has no zones, whatever its writer says
	if len(text) == len(time.DateOnly) && text[4] == '-' {
		layout = time.DateOnly
	} else if len(text) > 2 && text[2] == ':' {
		layout = clock
	}
	t, err := time.Parse(layout, text)
	if err != nil || m&padded != 0 {
		return appendUnescaped(dst, stored)
	}
	day, millis := table.FloorDiv(t.Round(time.Millisecond).UnixMilli(), millisPerDay)
	switch {
	case layout == clock:
		return appendDuration(dst, millis, m)
	case m&aDuration != 0:
		return appendDuration(dst, (day+unixSerial)*millisPerDay+millis, m)
	}
	return appendTimeOfDay(table.AppendDate(dst, day), millis, m)
}
