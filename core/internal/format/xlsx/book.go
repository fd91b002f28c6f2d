package xlsx

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"path"
	"strings"

	"rowmill/core/internal/container"
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

const saveAsXLSX = "open it in a spreadsheet program, save it as .xlsx or CSV, and convert that"

// recognise takes any zip, since the engine has opened those that are folders.
// It refuses Microsoft's older container, which holds .xls and protected books.
func recognise(head []byte, _ bool) (bool, error) {
	if !bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")) {
		return container.IsZip(head), nil
	}
	hasStream := func(name string) bool { // in UTF-16
		return bytes.Contains(head, []byte(strings.Join(strings.Split(name, ""), "\x00")))
	}
	switch {
	case hasStream("EncryptedPackage"), hasStream("EncryptionInfo"), hasStream("DataSpaces"):
		return false, refusal("a workbook that is protected by a password", "open it in a spreadsheet program, save it without the password, and convert that")
	case hasStream("Workbook"):
		return false, refusal("an Excel 97-2003 workbook (.xls)", saveAsXLSX)
	}
	return false, refusal("an Excel 97-2003 workbook (.xls), one with a password, or another Office file", saveAsXLSX)
}

func refusal(what, remedy string) error {
	return &table.Problem{Kind: table.BadData, Message: "the file is " + what + ", which is not read", Remedy: remedy}
}

// refuseDocument names a zipped document that is no workbook of ours.
func refuseDocument(archive container.Archive) error {
	const export = "export the table as .xlsx or CSV, and convert that"
	if member := archive.Find("mimetype"); member != nil {
		mediaType, _ := io.ReadAll(io.LimitReader(member.Open(), 100))
		if bytes.Contains(mediaType, []byte("opendocument.spreadsheet")) {
			return refusal("an OpenDocument spreadsheet (.ods)", saveAsXLSX)
		}
	}
	switch {
	case archive.Find("xl/workbook.bin") != nil:
		return refusal("a binary Excel workbook (.xlsb)", saveAsXLSX)
	case archive.Find("Index/Document.iwa") != nil:
		return refusal("a Numbers or Pages document", export)
	case archive.Find("word/document.xml") != nil:
		return refusal("a Word document", export)
	}
	return refusal("a document other than a workbook", export)
}

// book is an open workbook.
type book struct {
	parts   map[string]*container.Member // by name, in lower case
	sheets  []sheet
	styles  styles
	strings sharedStrings
	// stringBytes is the size of the strings' part.
	stringBytes int64
}

type sheet struct {
	name   string
	hidden bool
	part   *container.Member
	// from and share place it among the file's bytes, for progress.
	from, share int64
}

// relation leads from one part to another.
type relation struct{ kind, target string }

func openBook(file format.File, scratch *storage.Scratch) (*book, error) {
	archive, err := container.OpenZip(file.At, file.Size, "workbook")
	if err != nil {
		return nil, err
	}
	if err := archive.Spend(&container.Allowance{Packed: func() int64 { return file.Size }}); err != nil {
		return nil, err
	}
	b := &book{parts: map[string]*container.Member{}, strings: sharedStrings{spool: scratch.NewSpool(), long: map[uint32]int{}}}
	for i, member := range archive {
		b.parts[strings.ToLower(member.Name)] = &archive[i]
	}
	roots, err := b.relations("")
	if err != nil {
		return nil, err
	}
	main := b.related(roots, "officeDocument", "xl/workbook.xml")
	if main == nil || !strings.EqualFold(path.Ext(main.Name), ".xml") {
		return nil, refuseDocument(archive)
	}
	relations, err := b.relations(main.Name)
	if err != nil {
		return nil, err
	}
	if isBook, err := b.readSheets(main, relations); err != nil || !isBook {
		return nil, cmp.Or(err, refuseDocument(archive))
	}
	b.shareOut(file.Size)
	if part := b.related(relations, "sharedStrings", "xl/sharedStrings.xml"); part != nil && part.Size() > 0 {
		b.strings.items, b.stringBytes = openList(part, "sst", "si"), part.Size()
	}
	if part := b.related(relations, "styles", "xl/styles.xml"); part != nil {
		err = b.readStyles(part)
	}
	return b, err
}

func (b *book) shareOut(size int64) {
	total, from := 1.0, int64(0)
	for _, s := range b.sheets {
		total += float64(s.part.Size())
	}
	for i := range b.sheets {
		s := &b.sheets[i]
		s.from, s.share = from, int64(float64(size)*float64(s.part.Size())/total)
		from += s.share
	}
}

func (b *book) part(name string) *container.Member {
	decoded, _ := url.PathUnescape(name)
	return cmp.Or(b.parts[strings.ToLower(name)], b.parts[strings.ToLower(decoded)])
}

// relations returns those of a part, or for "" of the package, by their ids.
func (b *book) relations(name string) (map[string]relation, error) {
	folder, base := path.Split(name)
	part := b.part(folder + "_rels/" + base + ".rels")
	if part == nil {
		return nil, nil
	}
	c, err := readWhole(part)
	relations := map[string]relation{}
	for err == nil && c.next() {
		if !c.opens("Relationship") {
			continue
		}
		target := strings.ReplaceAll(c.text("Target"), `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join(folder, target)
		}
		relations[c.text("Id")] = relation{path.Base(c.text("Type")), strings.TrimPrefix(target, "/")}
	}
	return relations, err
}

// related returns the part of a kind, or else that of the usual name, or nil.
func (b *book) related(relations map[string]relation, kind, usual string) *container.Member {
	name := ""
	for _, r := range relations {
		if r.kind == kind {
			name = max(name, r.target) // the same in any order
		}
	}
	return cmp.Or(b.part(name), b.part(usual))
}

func (b *book) readSheets(main *container.Member, relations map[string]relation) (isBook bool, err error) {
	c, err := readWhole(main)
	listed := map[*container.Member]bool{}
	for err == nil && c.next() {
		switch {
		case c.closes("workbook"):
			isBook = true
		case c.opens("workbookPr") && c.attribute("date1904") != nil:
			b.styles.Is1904 = c.isOn("date1904")
		case c.opens("calcPr"):
			b.styles.Stale = c.isOn("fullCalcOnLoad")
		case c.opens("sheet"):
			r, known := relations[c.text("id")]
			s := sheet{name: strings.ToValidUTF8(c.text("name"), "?"), hidden: cmp.Or(c.text("state"), "visible") != "visible", part: b.part(r.target)}
			switch {
			case known && r.kind != "worksheet", s.hidden && c.text("id") == "": // a chart, a dialog or macros
			case s.part == nil || listed[s.part]:
				err = damaged("the sheet %q has no part of its own", s.name)
			default:
				b.sheets, listed[s.part] = append(b.sheets, s), true
			}
		}
	}
	if err == nil && !isBook && len(b.sheets) > 0 {
		err = damaged("%s has no end", main.Name)
	}
	return isBook, err
}

func (b *book) readStyles(part *container.Member) error {
	c, err := readWhole(part)
	custom, inside := map[int]meaning{}, ""
	var ids []int
	for err == nil && c.next() {
		id, _ := wholeNumber(c.attribute("numFmtId"))
		switch {
		case c.is("numFmts"), c.is("cellXfs"):
			inside = string(c.name)
			if c.closing || c.empty {
				inside = ""
			}
		case c.opens("numFmt") && inside == "numFmts":
			custom[id] = meaningOf(c.text("formatCode"))
		case c.opens("xf") && inside == "cellXfs":
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		m, isCustom := custom[id]
		if !isCustom {
			m = builtInMeaning(id)
		}
		b.styles.Meanings = append(b.styles.Meanings, m)
	}
	b.styles.Meanings = bytes.TrimRight(b.styles.Meanings, "\x00")
	return err
}
