package tsfile_test

import (
	"bytes"
	"fmt"
	"log"

	"rowmill/core/tsfile"
)

func ExampleWriter() {
	schema := tsfile.NewTable("weather", []string{"city"},
		tsfile.NewField("celsius", tsfile.Double),
		tsfile.NewField("raining", tsfile.Boolean))

	var file bytes.Buffer
	w := tsfile.NewWriter(&file, nil)
	err := w.Write(schema, tsfile.Device("weather", "Oslo"), []int64{1000, 2000, 3000},
		tsfile.Column{Type: tsfile.Double, Floats: []float64{3.5, 0, 4.25}, Null: []bool{false, true, false}},
		tsfile.Column{Type: tsfile.Boolean, Ints: []int64{1, 1, 0}})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := tsfile.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	for device, err := range r.Devices(r.Tables()[0], nil) {
		fmt.Println(device.ID, err)
	}
	// Output: weather.Oslo <nil>
}
