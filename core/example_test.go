package core_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"rowmill/core"
	"rowmill/core/recipe"
)

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }

func ExampleConvert() {
	report, err := core.Convert(context.Background(), core.Job{
		Inputs: []core.Input{{Name: "parts.csv", Stream: strings.NewReader("part;price\nbolt;0,15\nnut;0,08\n")}},
		Recipe: recipe.Recipe{Output: recipe.Output{Format: "jsonl"}},
		Open:   func(core.File) (io.WriteCloser, error) { return keepOpen{os.Stdout}, nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.RowsWritten, "rows in", report.Files[0].Name)
	// Output:
	// {"part":"bolt","price":0.15}
	// {"part":"nut","price":0.08}
	// 2 rows in parts.jsonl
}

func ExampleInspect() {
	found, err := core.Inspect(context.Background(), core.Job{
		Inputs: []core.Input{{Stream: strings.NewReader("part|count\nbolt|4\nnut|9\n")}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*found.Recipe.Input.Delimiter, *found.Recipe.Input.Header)
	// Output: | true
}
