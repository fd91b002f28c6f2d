// Package roles finds, from a sample of a table, its time column and the
// columns that tell its devices apart. Names count as hints, in any case and
// whether words are joined by capitals, spaces or punctuation; the values have
// the last word.
package roles

import (
	"strings"
	"unicode"
)

// wordsOf splits a name into lower-case words and numbers. It leaves out a unit
// or a type in brackets.
func wordsOf(name string) []string {
	if open := strings.IndexAny(name, "([（"); open > 0 {
		name = name[:open]
	}
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsLower(last) && unicode.IsUpper(r) || unicode.IsDigit(last) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		last = r
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// vocabulary is words with a space on each side.
type vocabulary string

func (v vocabulary) has(word string) bool {
	return word != "" && strings.Contains(string(v), " "+word+" ")
}

const (
	timeNames vocabulary = " time timestamp datetime ts epoch unixtime unixtimestamp utc dtg zeit zeitstempel horodatage" +
		" 时间 时间戳 時間 日時 时刻 時刻 "
	dateNames vocabulary = " t date day datum fecha uhrzeit heure hora clock timeofday yyyymmdd 日期 日付 "
	// timeWords make a longer name suggest a time, as in created_at.
	timeWords = timeNames + " date at on created updated recorded measured "
	// timeUnits may follow a time's name, as in time_ms.
	timeUnits vocabulary = " s ms us ns sec secs seconds millis micros nanos milliseconds utc local gmt "

	// ownerNouns name what a series belongs to.
	ownerNouns vocabulary = " device station host hostname machine equipment asset vehicle turbine inverter logger gateway" +
		" server instance symbol ticker serial imei mmsi vin factory plant site region building datacenter" +
		" 设备 工厂 站点 区域 地区 gerät anlage "
	// twoFacedNouns name an owner, or a number that was read from it.
	twoFacedNouns vocabulary = " sensor meter channel probe node pump motor line rack room floor cell tag metric series 传感器 "
	keyWords      vocabulary = " id ids uuid uid number num no nr name code key sn 编号 名称 号 "
	// readingWords name what is observed.
	readingWords vocabulary = " value val reading measurement status state quality flag mode level result alarm alert error event" +
		" message msg note notes comment comments remark remarks description text detail details reason condition weather" +
		" count total amount temp temperature humidity pressure speed rpm voltage current power direction 状态 值 备注 "
	rowWords vocabulary = " row index idx seq sequence record rec rownum sample entry packet 序号 "
	// stateWords are values that describe a moment, not a device.
	stateWords vocabulary = " ok on off yes no y n good bad open closed normal running stopped idle high low" +
		" na n/a #n/a null nil none nan missing - -- --- ? \\n "
)

// hint is what a column's name says of its role.
type hint uint8

const (
	ownerHint    hint = iota // device, FactoryNumber, sensor_id
	twoFacedHint             // sensor
	keyHint                  // id, user_name
	noHint
	readingHint // status, row_id
)

func hintOf(name string) hint {
	words := wordsOf(name)
	if len(words) == 0 {
		return noHint
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	isKey := keyWords.has(last)
	if !isKey { // deviceid, 设备编号
		for key := range strings.FieldsSeq(string(keyWords)) {
			if noun, ok := strings.CutSuffix(last, key); ok && (ownerNouns + twoFacedNouns + rowWords).has(noun) {
				isKey, before = true, noun
			}
		}
	}
	if isKey {
		last = before
	}
	switch {
	case ownerNouns.has(last), isKey && twoFacedNouns.has(last):
		return ownerHint
	case readingWords.has(last), rowWords.has(last):
		return readingHint
	case isKey:
		return keyHint
	case twoFacedNouns.has(last):
		return twoFacedHint
	}
	return noHint
}

// timeHint is how strongly a name suggests the time.
type timeHint uint8

const (
	notTimely timeHint = iota
	timeAmong          // created_at, response_time
	dateNamed          // date, t
	timeNamed          // Time, time_ms, @timestamp
)

func timeHintOf(name string) timeHint {
	words := wordsOf(name)
	if len(words) > 1 && timeUnits.has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	switch whole := strings.Join(words, ""); {
	case timeNames.has(whole):
		return timeNamed
	case whole == "t" && !strings.HasPrefix(name, "t"): // T is as often a temperature, and %T a transmittance
		return timeAmong
	case dateNames.has(whole):
		return dateNamed
	}
	for _, word := range words {
		if timeWords.has(word) || strings.HasSuffix(word, "time") || strings.HasSuffix(word, "时间") {
			return timeAmong
		}
	}
	return notTimely
}

// isPlaceholder reports whether a column was named for its position.
func isPlaceholder(name string) bool { return name == "" || strings.HasPrefix(name, "column_") }
