package host

import (
	"rowmill/core/internal/config"
	"rowmill/core/internal/storage"
)

// recognise returns the kind of configuration that each input is, or "" for data.
func (h Host) recognise(inputs []Described) []config.Kind {
	return config.Classify(len(inputs), func(i int) config.Head {
		// Of a file that cannot be read, its own job will say why.
		head, whole, _ := storage.Random{At: h.Source(i), Size: inputs[i].Size}.Read(nil, 0, 256<<10)
		return config.Head{Name: inputs[i].Name, Text: head, Whole: whole}
	})
}
