package roles

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

var (
	offsetText = pattern(`(?i)(?:UTC|GMT|\bUT) ?([+-] ?\d{1,2}(?::?\d\d)?)\b|[(\[]([+-]\d\d:?\d\d)[)\]]`)
	regionText = pattern(`(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)(?:/[\w+-]+)+`)
	zoneLabel  = pattern(`(?i)^\W*(?:time ?_?zone|tz|tz_cd|zeitzone|utc[ _]?offset(?:_seconds)?)\W*$`)
)

// ZonesIn returns the zone that a text names, and then any other that it may
// mean. Each is a name that parse.LoadZone takes.
func ZonesIn(text string) []string {
	text = strings.ReplaceAll(text, "\u2212", "-")
	if match := offsetText().FindStringSubmatch(text); match != nil {
		return zoneOfOffset(match[1] + match[2])
	}
	if region := regionText().FindString(text); region != "" {
		if _, err := parse.LoadZone(region); err == nil {
			return []string{region}
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if zones := parse.Abbreviated(word); len(zones) > 0 {
			return zones
		}
		lower := strings.ToLower(word)
		if strings.HasPrefix(lower, "utc") || strings.HasSuffix(lower, "utc") || lower == "zulu" || slices.Contains(wordsOf(word), "gmt") {
			return []string{"UTC"}
		}
	}
	return nil
}

func zoneOfOffset(text string) []string {
	if len(text) == len("+530") && !strings.Contains(text, " ") {
		text = text[:1] + "0" + text[1:]
	}
	m, ok := parse.ReadMoment([]byte("00:00:00"+strings.ReplaceAll(text, " ", "")), "")
	if !ok {
		return nil
	}
	return []string{parse.OffsetName(m.Offset)}
}

// zonesOfValue is ZonesIn for what stands under a label such as "Time zone",
// which may be a bare number of hours or of seconds.
func zonesOfValue(text string) []string {
	text = strings.Trim(text, ` "`)
	number, err := strconv.ParseFloat(text, 64)
	switch size := max(number, -number); {
	case err == nil && size <= 14:
		return []string{parse.OffsetName(int64(number * 3600))}
	case err == nil && size >= 3600 && size <= 14*3600:
		return []string{parse.OffsetName(int64(number))}
	case strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-"):
		return zoneOfOffset(text)
	}
	return ZonesIn(text)
}

// fileDateWords mark a line that says when the file was made, in the zone of a server.
const fileDateWords vocabulary = " retrieved downloaded generated exported created printed updated modified issued "

// ZonesAbove returns the zones that the lines above a header suggest. One with a
// label, beside or under it, beats one that is merely mentioned.
func ZonesAbove(lines []string) []string {
	cellsOf := func(line string) []string {
		return strings.Split(strings.NewReplacer(";", ",", "\t", ",", "=", ",", ": ", ",").Replace(line), ",")
	}
	for i, line := range lines {
		cells := cellsOf(line)
		at := slices.IndexFunc(cells, zoneLabel().MatchString)
		if at < 0 {
			continue
		}
		values := slices.DeleteFunc(slices.Clone(cells[at+1:]), func(cell string) bool { return cell == "" })
		values = values[:min(len(values), 1)]
		if below := cellsOf(strings.Join(lines[i+1:min(i+2, len(lines))], "")); len(cells) > 2 && at < len(below) {
			values = append(values, below[at])
		}
		for _, value := range values {
			if zones := zonesOfValue(value); zones != nil {
				return zones
			}
		}
	}
	for _, line := range lines {
		if zones := ZonesIn(line); zones != nil && !slices.ContainsFunc(wordsOf(line), fileDateWords.has) {
			return zones
		}
	}
	return nil
}

// ZonesBeside returns the zones that a column such as "tz" suggests.
func ZonesBeside(sample *table.Batch) []string {
	for i := range sample.Columns {
		if column := &sample.Columns[i]; sample.Rows > 0 && zoneLabel().MatchString(column.Name) {
			return zonesOfValue(string(column.AppendCell(nil, 0)))
		}
	}
	return nil
}
