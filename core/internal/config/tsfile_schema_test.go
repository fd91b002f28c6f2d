package config

import "testing"

func TestTsFileSchema(t *testing.T) {
	got, stated := translate(t, Options{}, fixture(t, "pumps.schema"))
	checkEqual(t, stated, []string{`pumps.schema:16: "SiteTEXT" is read as "Site TEXT"`})
	checkRecipe(t, got, `{
		"input": {"delimiter":",","header":true,"names":["Site","PumpNumber","","","Time","Pressure","Flow"]},
		"values": {"null":["","\\N"]},
		"types": {"Site":"STRING","PumpNumber":"STRING","Pressure":"FLOAT","Flow":"DOUBLE"},
		"output": {"format":"tsfile"},
		"tsfile": {"table":"root.plant","time":"Time","precision":"ms","finer":"cut","epoch":"raw","tags":["Owner","Site","PumpNumber"],"constantTags":{"Owner":"Waterworks"}}}`)
}

func TestTsFileSchemaNewerSyntax(t *testing.T) {
	got, _ := translate(t, Options{}, texts(`// no tags
		# and no header
		table_name = t
		has_header=false
		separator=tab
		time_precision=us
		time_column=Start Date
		source_columns
		Start Date;
		CONTEXT
		old SKIP,
		Peak Flow int32`)...)
	checkRecipe(t, got, `{
		"input": {"delimiter":"\t","header":false,"names":["Start Date","CONTEXT","","Peak Flow"]},
		"values": {"null":[""]}, "types": {"CONTEXT":"STRING","Peak Flow":"INT32"}, "output": {"format":"tsfile"},
		"tsfile": {"table":"t","time":"Start Date","precision":"us","finer":"cut","epoch":"raw","tags":[]}}`)
}

func TestTsFileSchemaLists(t *testing.T) {
	for lists, tags := range map[string][]string{
		"id_columns g default x Site\ncsv_columns Site TEXT, SKIP, t INT64,":                       {"g", "Site"},
		"id_columns\ng\u00A0DEFAULT\u00A0x\nSite\ncsv_columns\nSite\u00A0TEXT\nt":                  {"g", "Site"},
		"id_columns Pump Number\ncsv_columns Pump Number TEXT, t INT64":                            {"Pump Number"},
		"tag_columns\nPumpNumber\nOwner DEFAULT City of Oslo\nsource_columns\nPump Number TEXT\nt": {"Pump Number", "Owner"},
		"tag_columns\nSite\nSiteTEXT\nsource_columns\nSite TEXT\nSiteTEXT\nt":                      {"Site", "SiteTEXT"},
	} {
		got, _ := translate(t, Options{}, texts("table_name=x\ntime_column=t\n"+lists)...)
		checkEqual(t, got.TsFile.Tags, tags)
		checkEqual(t, *got.Input.Delimiter, ",")
	}
}

func TestTsFileSchemaTakesWhatApacheTakes(t *testing.T) {
	got, stated := translate(t, Options{}, texts("table_name=x\nversion 2\nhas_headr=false\nowner=me\ntime_column=t\nid_columns\na DEFAULT b\ncsv_columns\nt\na TEXT\nv DOUBLE")...)
	checkEqual(t, stated, []string{
		`a:2: the unknown setting "version" has no effect`,
		`a:3: the unknown setting "has_headr" has no effect; did you mean "has_header"?`,
		`a:4: the unknown setting "owner" has no effect`,
		`a:7: "a" has the DEFAULT in every row, so the column of that name is left out`,
	})
	checkRecipe(t, got, `{
		"input": {"delimiter":",","header":true,"names":["t","","v"]},
		"values": {"null":[""]}, "types": {"v":"DOUBLE"}, "output": {"format":"tsfile"},
		"tsfile": {"table":"x","time":"t","precision":"ms","epoch":"raw","tags":["a"],"constantTags":{"a":"b"}}}`)
}

func TestTsFileSchemaFaults(t *testing.T) {
	const start = "table_name=x\ntime_column=Time\ncsv_columns\nTime INT64\n"
	faults{
		{start + "Flow DUBLE,", `a:5: unknown type "DUBLE"; did you mean "DOUBLE"?`},
		{start + "id_colums", `a:5: unknown setting "id_colums"; did you mean "id_columns"?`},
		{start + "time_precision=minutes", `a:5: time_precision: unknown value "minutes"; use one of ms, us, ns, s`},
		{start + "Region TEXT\nid_columns\nRegoin", `a:7: unknown column "Regoin"; did you mean "Region"?`},
		{start + "Time TEXT", `a:5: the column "Time" is declared twice`},
		{start + "id_columns\nTime", `a:6: "Time" is already a tag or the time`},
		{"time_column=t\ncsv_columns\nt", "a: table_name is missing; add a line such as table_name=readings"},
	}.check(t)
}

func TestTsFileSchemaAfterAConverter(t *testing.T) {
	files := append([]File{fixture(t, "buoys.conf")}, texts("table_name=x\ntime_column=seen\nid_columns\nlabel\ncsv_columns\nSKIP\nlabel\nseen\nlat DOUBLE")...)
	got, _ := translate(t, Options{}, files...)
	checkEqual(t, []any{*got.Input.Header, len(got.Input.Names), got.Select, got.TsFile.Tags}, []any{false, 0, []string{"label", "seen", "lat"}, []string{"label"}})
}
