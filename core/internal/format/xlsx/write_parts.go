package xlsx

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	declaration  = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas      = "http://schemas.openxmlformats.org/"
	mainSchema   = schemas + "spreadsheetml/2006/main"
	linkSchema   = schemas + "officeDocument/2006/relationships"
	linksOpening = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	partType     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	sheetTail    = `</sheetData></worksheet>`
)

// part is a small file of a workbook.
type part struct{ name, xml string }

// timeFormats has the number format of each kind of time. A column is as wide as its format is long.
var timeFormats = [kinds]string{
	dateCell:  `yyyy\-mm\-dd`,
	clockCell: `hh:mm:ss`, fineClockCell: `hh:mm:ss.000`,
	dateTimeCell: `yyyy\-mm\-dd\ hh:mm:ss`, fineDateTimeCell: `yyyy\-mm\-dd\ hh:mm:ss.000`,
	utcCell: `yyyy\-mm\-dd\ hh:mm:ss" UTC"`, fineUTCCell: `yyyy\-mm\-dd\ hh:mm:ss.000" UTC"`,
}

// styleOf returns a kind's index among the cell formats of the styles part.
func styleOf(k kind) int {
	switch {
	case k == longCell:
		return 1
	case k >= keptTextCell:
		return 2 + int(k-keptTextCell)
	}
	return 0
}

// firstParts are those that do not depend on the number of sheets.
func firstParts() []part {
	const general, integer, text, firstCustom = 0, 1, 49, 164 // ids of number formats
	cellFormat := func(numberFormat, font int) string {
		return fmt.Sprintf(`<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`, numberFormat, font)
	}
	numberFormats, cellFormats := "", cellFormat(general, 0)+cellFormat(integer, 0)+cellFormat(text, 0)+cellFormat(text, 1)
	for i, code := range timeFormats[dateCell:] {
		numberFormats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustom+i, attributeText(code))
		cellFormats += cellFormat(firstCustom+i, 0)
	}
	const font = `<sz val="11"/><name val="Calibri"/><family val="2"/>`
	return []part{
		{"_rels/.rels", linksOpening + link("rId1", "officeDocument", "xl/workbook.xml") + `</Relationships>`},
		{"xl/styles.xml", fmt.Sprintf(`<styleSheet xmlns="`+mainSchema+`"><numFmts count="%d">%s</numFmts>`+
			`<fonts count="2"><font>`+font+`</font><font><b/>`+font+`</font></fonts>`+
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
			`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
			`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`+
			`<cellXfs count="%d">%s</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
			kinds-dateCell, numberFormats, styleOf(kinds), cellFormats)},
	}
}

func lastParts(name string, sheets int) []part {
	var list, links, types strings.Builder
	for n := 1; n <= sheets; n++ {
		fmt.Fprintf(&list, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, attributeText(sheetName(name, n)), n)
		links.WriteString(link(fmt.Sprint("rId", n), "worksheet", sheetPath(n)))
		fmt.Fprintf(&types, `<Override PartName="/xl/%s" ContentType="`+partType+`worksheet+xml"/>`, sheetPath(n))
	}
	return []part{
		{"xl/workbook.xml", `<workbook xmlns="` + mainSchema + `" xmlns:r="` + linkSchema + `"><bookViews><workbookView/></bookViews><sheets>` + list.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", linksOpening + links.String() + link(fmt.Sprint("rId", sheets+1), "styles", "styles.xml") + `</Relationships>`},
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` + types.String() + `</Types>`},
	}
}

func link(id, kind, target string) string {
	return `<Relationship Id="` + id + `" Type="` + linkSchema + `/` + kind + `" Target="` + target + `"/>`
}

func sheetPath(number int) string { return fmt.Sprintf("worksheets/sheet%d.xml", number) }

// sheetName makes a name that Excel takes for the sheet of a number, from 1.
func sheetName(name string, number int) string {
	suffix := ""
	if number > 1 {
		suffix = fmt.Sprintf(" (%d)", number)
	}
	room := 31 - len(suffix)
	name = strings.Map(func(r rune) rune {
		room -= utf16.RuneLen(r)
		if room < 0 {
			return -1
		}
		if unicode.IsControl(r) || strings.ContainsRune(`[]:*?/\`, r) {
			return '_'
		}
		return r
	}, name)
	name = strings.Trim(name, "' ")
	if strings.EqualFold(name, "History") { // which Excel keeps for itself
		name += "_"
	}
	return cmp.Or(name, "Sheet") + suffix
}

// sheetHead returns the XML before a sheet's rows, with widths that suit some of them.
func sheetHead(rows []byte, frozen bool) []byte {
	const narrowest, widest, margin = 8, 60, 2
	var widths []int
	for len(rows) > 0 {
		var cells []byte
		cells, rows = cutRow(rows)
		for column := 0; len(cells) > 0; column++ {
			k, value, rest := cutCell(cells)
			if column == len(widths) {
				widths = append(widths, narrowest)
			}
			widths[column], cells = max(widths[column], shownWidth(k, value[:min(len(value), 4*widest)])), rest
		}
	}
	head := []byte(declaration + `<worksheet xmlns="` + mainSchema + `">`)
	if frozen {
		head = append(head, `<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`...)
	}
	if len(widths) > 0 {
		head = append(head, `<cols>`...)
		for i, width := range widths {
			head = fmt.Appendf(head, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(width+margin, widest))
		}
		head = append(head, `</cols>`...)
	}
	return append(head, `<sheetData>`...)
}

// shownWidth is about how many digits are as wide as a cell.
func shownWidth(k kind, value []byte) (width int) {
	const generalDigits, firstWideScript = 12, 0x2E80
	switch {
	case k >= dateCell:
		return len(timeFormats[k]) - strings.Count(timeFormats[k], `\`)
	case k == numberCell:
		return min(len(value), generalDigits)
	}
	for len(value) > 0 {
		r, size := utf8.DecodeRune(value)
		width, value = width+1, value[size:]
		if r >= firstWideScript {
			width++
		}
	}
	if k == headerCell {
		width += width / 8 // it is bold
	}
	return width
}

func attributeText(text string) string {
	return strings.ReplaceAll(string(appendEscaped(nil, []byte(text))), `"`, "&quot;")
}
