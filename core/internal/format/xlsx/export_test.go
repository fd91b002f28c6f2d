package xlsx

import "testing"

// Shrink sets the sizes of tasks, pieces and sheets for the rest of a test. Zero keeps one.
func Shrink(t testing.TB, task, piece, rows int) {
	for size, to := range map[*int]int{&taskBytes: task, &pieceBytes: piece, &sheetRows: rows} {
		if usual := *size; to > 0 {
			*size = to
			t.Cleanup(func() { *size = usual })
		}
	}
}
