package tsfile_test

import (
	"fmt"
	"log"
	"os"

	"rowmill/core/tsfile"
)

func ExampleReader() {
	file, err := os.Open("../../testdata/tsfile/v4-table-all-types.tsfile")
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		log.Panic(err)
	}
	reader, err := tsfile.Open(file, stat.Size())
	if err != nil {
		log.Panic(err)
	}
	table := reader.Tables()[0]
	pump := tsfile.Device(table.Name, "North", "d0")
	scanner, err := reader.Scan(table, tsfile.Query{
		Fields: []tsfile.FieldInfo{{Name: "int32_v", Type: tsfile.Int32}},
		Device: func(id tsfile.DeviceID) bool { return id.Compare(pump) == 0 },
		Until:  new(int64(1767225602000)),
	})
	if err != nil {
		log.Panic(err)
	}
	for frame, err := range scanner.Frames() {
		if err != nil {
			log.Panic(err)
		}
		for row, time := range frame.Times {
			if !frame.Fields[0].IsNull(row) {
				fmt.Println(time, frame.Fields[0].Ints[row])
			}
		}
	}
	// Output:
	// 1767225600035 -412
	// 1767225601006 363
	// 1767225602000 357
}
