package parse

import "strings"

// abbreviations gives each its own offset, and then the zones that people also mean by it.
var abbreviations = map[string]string{
	"UT": "UTC", "EST": "-05:00 America/New_York", "EDT": "-04:00 America/New_York", "CST": "-06:00 America/Chicago Asia/Shanghai",
	"CDT": "-05:00 America/Chicago", "MST": "-07:00 America/Denver", "MDT": "-06:00 America/Denver",
	"PST": "-08:00 America/Los_Angeles", "PDT": "-07:00 America/Los_Angeles", "AKST": "-09:00 America/Anchorage",
	"AKDT": "-08:00 America/Anchorage", "HST": "-10:00", "BST": "+01:00 Europe/London", "CET": "+01:00 Europe/Berlin",
	"CEST": "+02:00 Europe/Berlin", "MEZ": "+01:00 Europe/Berlin", "MESZ": "+02:00 Europe/Berlin", "EET": "+02:00 Europe/Athens",
	"EEST": "+03:00 Europe/Athens", "MSK": "+03:00", "IST": "+05:30 Europe/Dublin Asia/Jerusalem", "SGT": "+08:00", "HKT": "+08:00",
	"JST": "+09:00", "KST": "+09:00", "AWST": "+08:00", "AEST": "+10:00 Australia/Sydney", "AEDT": "+11:00 Australia/Sydney",
	"NZST": "+12:00 Pacific/Auckland", "NZDT": "+13:00 Pacific/Auckland", "SAST": "+02:00",
}

// Abbreviated returns the offset that an abbreviation stands for, and then the
// zones that it may mean in a column's name.
func Abbreviated(word string) []string { return strings.Fields(abbreviations[word]) }

// abbreviation takes one that has the same offset wherever it is used.
func (s *scanner) abbreviation() (seconds int64, ok bool) {
	word := s.word()
	offset, others, _ := strings.Cut(abbreviations[string(word)], " ")
	if offset == "" || strings.Contains(others, " ") {
		return 0, false
	}
	s.text = s.text[len(word):]
	return (&scanner{[]byte(offset)}).offset()
}
