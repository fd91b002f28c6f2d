package host

import (
	"rowmill/core/internal/config"
	"rowmill/core/internal/storage"
)

// resource is the kind of a file that a configuration names.
const resource config.Kind = "lookup table"

// recognise returns the kind of configuration that each input is, or "" for data.
func (h Host) recognise(inputs []Described) []config.Kind {
	kinds := make([]config.Kind, len(inputs))
	var configs []config.File
	for i, input := range inputs {
		head, whole, err := storage.Random{At: h.Source(i), Size: input.Size}.Read(nil, 0, 256<<10)
		if err != nil {
			continue // its own job will say why it cannot be read
		}
		kinds[i] = config.Recognise(input.Name, head, whole)
		if kinds[i] != "" {
			configs = append(configs, config.File{Name: input.Name, Text: head})
		}
	}
	paths := config.ResourcePaths(configs)
	for i, input := range inputs {
		if config.IsResource(input.Name, paths) {
			kinds[i] = resource
		}
	}
	return kinds
}
