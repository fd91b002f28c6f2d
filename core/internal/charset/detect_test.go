package charset

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// inTable puts each of the values between bars in a row of ASCII.
func inTable(values string) string {
	var text strings.Builder
	for value := range strings.SplitSeq(values, "|") {
		fmt.Fprintf(&text, "2024-01-01,%s,12.5,checked\r\n", value)
	}
	return text.String()
}

func TestDetectSentences(t *testing.T) {
	for name, values := range map[string]string{
		"UTF-8":        "Größe|温度|\uFFFD",
		"windows-1252": "La pompe a été réparée|Température de l’eau élevée|Vérifié à midi",
		"windows-1251": "Насос работает нормально|Необходимо заменить подшипник|Проверка состояния выполнена после ремонта",
		"GB18030":      "今天上午已经完成了检查|需要更换新的零件以后才能使用|温度过高，请注意安全",
		"Big5":         "今天上午已經完成了檢查|需要更換新的零件以後才能使用|溫度過高，請注意安全",
		"Shift_JIS":    "ポンプは正常に動いています|部品を交換してください|温度が高すぎるので止めました",
		"EUC-JP":       "ポンプは正常に動いています|部品を交換してください|温度が高すぎるので止めました",
		"EUC-KR":       "펌프가 정상적으로 작동하고 있습니다|부품을 교체해야 합니다|온도가 너무 높아서 정지했습니다",
	} {
		if got, _, err := Detect(encode(t, name, inTable(values)), false, "KOI8-R"); got != name {
			t.Errorf("want %s, got %q, %v", name, got, err)
		}
	}
}

func TestDetectWesternScraps(t *testing.T) {
	for scrap := range strings.SplitSeq("café|£5|£1200.50|Amount (£)|£m|£000s|€12|12 €|°C|Temp [°C]|20°|µS/cm|µg/m³|m²|±0.5|Müller|Straße|São Paulo|Ação|Société Générale|O’Brien|“ok”|A – B|1\u00A0200|Nº 5|Acme®|Tromsø|Genève|Liège|crème brûlée|España|Niccolò|Ærø|fenêtre|città|Café Nero £3", "|") {
		if got, guess, err := Detect(encode(t, westernName, inTable(scrap)), false, ""); got != westernName || guess == nil {
			t.Errorf("%s: got %q, %v", scrap, got, err)
		}
	}
}

func TestDetectNeverMisreadsScraps(t *testing.T) {
	for name, scraps := range map[string]string{
		westernName:    "é|Ø|ß|×|Þór|ÅÄÖ",
		"GB18030":      "男|温度|是|A区|3号|ID号|PM浓度|设备名称|℃",
		"Big5":         "一|台北|溫度|高|A棟",
		"Shift_JIS":    "値|年|市|日本|テスト|ｶﾅ|円|5月|A棟|東京",
		"EUC-KR":       "남|서울|온도|3층",
		"windows-1251": "м|г.|да|10 кг|№5|Москва|°С|ID товара|я и ты",
		"windows-1250": "Grčka|Njemačka|Kočevje|Petrović|Dvořák|Plzeň|Poznań|Győr|Będzin|Brăila|Město|Łódź|Łukasz|miał|Gdańsk Śródmieście|Pompa została naprawiona w poniedziałek",
		"windows-1254": "Kadıköy|Eskişehir",
	} {
		for scrap := range strings.SplitSeq(scraps, "|") {
			raw := encode(t, name, inTable(scrap))
			got, _, err := Detect(raw, false, "")
			if err == nil && got != name {
				t.Errorf("%s in %s was taken for %s", scrap, name, got)
			}
			if err != nil && !strings.Contains(fmt.Sprint(table.AsProblem(err, table.Bug).Choices), scrap) {
				t.Errorf("%s in %s is not among the choices: %v", scrap, name, err)
			}
		}
	}
}

func TestDetectDamagedUTF8(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		cut, guess bool
	}{
		{"cut inside a character", "é,温\xE5\xBA", true, false},
		{"one row from elsewhere", "café\ncaf\xE9\n", false, true},
		{"a field cut short", "温度计\n湿度\xE8\xAE\n", false, true},
	} {
		if got, guess, err := Detect([]byte(tc.text), tc.cut, "GBK"); got != utf8Name || (guess != nil) != tc.guess {
			t.Errorf("%s: got %q, %v, %v", tc.name, got, guess, err)
		}
	}
}

func TestDetectAsksAboutAMixture(t *testing.T) {
	raw := []byte("Zürich\n" + strings.Repeat("M\xFCller\nK\xF6ln\n", 20))
	_, _, err := Detect(raw, false, "windows-1250")
	if problem := table.AsProblem(err, table.Bug); problem.Kind != table.Question || problem.Choices[0] != (table.Choice{Value: mixedName, Label: "Zürich / Müller"}) {
		t.Fatalf("got %+v", problem)
	}
	codec := lookup(t, "utf-8+windows-1252")
	text := codec.Decode(nil, raw)
	if want := "Zürich\n" + strings.Repeat("Müller\nKöln\n", 20); string(text) != want || codec.RawLen(raw, text, len("Zürich\nMü")) != len("Zürich\nM\xFC") {
		t.Errorf("got %q", text)
	}
}

func TestDetectAsksOrFallsBack(t *testing.T) {
	raw := encode(t, "GB18030", inTable("温度"))
	_, _, err := Detect(raw, false, "")
	const want = `the text is not UTF-8, and its encoding is unclear: a field reads "ОВ¶И" in windows-1251, "ÎÂ¶È" in windows-1252, "ÎÂ¶Č" in windows-1250, "温度" in GB18030; name the encoding with --encoding`
	if problem := table.AsProblem(err, table.Bug); problem.Kind != table.Question || problem.Setting != "encoding" || problem.Error() != want {
		t.Errorf("got %v", err)
	}
	name, guess, err := Detect(raw, false, "gbk")
	if want := (&table.Guess{Setting: "encoding", Text: `The text is read as GBK, the fallback encoding, which gives "温度".`}); name != "GBK" || !reflect.DeepEqual(guess, want) {
		t.Errorf("got %q, %v, %v", name, guess, err)
	}
	if _, _, err := Detect(raw, false, "klingon"); table.AsProblem(err, table.Bug).Setting != "fallback-encoding" {
		t.Errorf("got %v", err)
	}
}

func TestMark(t *testing.T) {
	for _, tc := range []struct {
		head, name string
		size       int
	}{
		{"\xEF\xBB\xBFa", "UTF-8", 3},
		{"\xFF\xFEa\x00", "UTF-16LE", 2},
		{"\xFE\xFF\x00a", "UTF-16BE", 2},
		{"\xFF\xFE\x00\x00a\x00\x00\x00", "UTF-32LE", 4},
		{string(encode(t, "UTF-16LE", "a,b")), "UTF-16LE", 0},
		{string(encode(t, "UTF-16BE", "a,b\n1,2\n")), "UTF-16BE", 0},
		{string(encode(t, "UTF-16LE", "设备名称,状态\r\n一号水泵,上午检查\r\n")), "UTF-16LE", 0},
		{string(encode(t, "UTF-16BE", "город,улица\nМосква,Тверская\n")), "UTF-16BE", 0},
		{"a,b\n\x00", "", 0},
		{"abc\x00,de\x00\nf\x00,g\x00\n", "", 0},
		{"", "", 0},
	} {
		if name, size := Mark([]byte(tc.head)); name != tc.name || size != tc.size {
			t.Errorf("%q: got %q, %d", tc.head, name, size)
		}
	}
}

func TestBinary(t *testing.T) {
	noise := make([]byte, 256)
	for i := range noise {
		noise[i] = byte(i * 37)
	}
	for _, tc := range []struct{ head, want string }{
		{"PK\x03\x04\x14\x00data.csv", "the file is a zip archive; unpack it, and convert the file inside"},
		{"%PDF-1.7\n", "the file is a PDF document; export the table as CSV or JSON, and convert that"},
		{"PAR1\x15\x04", "the file is a Parquet file; export the table as CSV or JSON, and convert that"},
		{"\x89PNG\r\n\x1A\n", "the file is a PNG image; give CSV, TSV, JSON, xlsx, Parquet, Arrow, line protocol or TsFile"},
		{"\n<!DOCTYPE html>", "the file is a web page (HTML); export the table as CSV or JSON, and convert that"},
		{"\xFF\xFE\x00\x00a\x00\x00\x00", "the file is text in UTF-32, which is not supported; save the file as UTF-8"},
		{"a,\x1B$BF|\x1B(B\n", "the file is text in an ISO-2022 encoding, which is not supported; save the file as UTF-8"},
		{string(noise), "the file is binary data, not text; give CSV, TSV, JSON, xlsx, Parquet, Arrow, line protocol or TsFile"},
		{strings.Repeat("\x00", 64), "the file is binary data, not text; give CSV, TSV, JSON, xlsx, Parquet, Arrow, line protocol or TsFile"},
		{"", ""},
		{"a,b\n1,2\n" + strings.Repeat("\x00", 20000) + "3,4\n", ""},
		{"PAR1,PAR2\n1,2\n", ""},
		{"MZ,intensity\n", ""},
		{"a\x01b\n1\x012\n3\x014\n5\x016\n", ""},
		{"a,b\n1,\x002\n", ""},
		{"a,b\n1,2\n" + strings.Repeat("\x00", 500), ""},
		{string(encode(t, "UTF-16LE", "a,b\n1,2\n")), ""},
	} {
		got := ""
		if problem := Binary([]byte(tc.head)); problem != nil {
			got = problem.Error()
		}
		if got != tc.want {
			t.Errorf("%.20q: got %q, want %q", tc.head, got, tc.want)
		}
	}
}

// FuzzDetect checks that every answer and choice can be used, and is the same twice.
func FuzzDetect(f *testing.F) {
	f.Add([]byte("caf\xE9,\xA35\n"), false)
	f.Add([]byte("\xCE\xC2\xB6\xC8\n\xE6"), true)
	f.Fuzz(func(t *testing.T, text []byte, cut bool) {
		_ = Binary(text)
		name, _, err := Detect(text, cut, "")
		if again, _, errAgain := Detect(bytes.Clone(text), cut, ""); again != name || !reflect.DeepEqual(err, errAgain) {
			t.Fatalf("%q, %v, and then %q, %v", name, err, again, errAgain)
		}
		if err == nil {
			lookup(t, name)
			return
		}
		for _, choice := range table.AsProblem(err, table.Bug).Choices {
			lookup(t, choice.Value)
		}
	})
}
