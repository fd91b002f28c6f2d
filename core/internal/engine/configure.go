package engine

import (
	"rowmill/core/internal/config"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Settings are the ways to describe a conversion. Each beats those before it.
type Settings struct {
	// Configs are configurations of any kind, and the resources they name.
	Configs []config.File
	// Recipe is a Recipe's JSON, or empty.
	Recipe []byte
	// Flags are names and values as on the command line, without dashes.
	Flags [][2]string
}

// Configure makes one Recipe of the Settings, with notes on what the
// configurations hold that has no effect.
func Configure(s Settings) (r recipe.Recipe, notes []table.Guess, err error) {
	var flags, given recipe.Recipe
	var options config.Options
	for _, flag := range s.Flags {
		if flag[0] == "converter" { // chooses among a configuration's converters
			options.Converter = flag[1]
		} else if err := flags.Set(flag[0], flag[1]); err != nil {
			return r, nil, err
		}
	}
	if len(s.Configs) > 0 {
		if r, notes, err = config.Translate(s.Configs, options); err != nil {
			return r, nil, err
		}
	}
	if len(s.Recipe) > 0 {
		if given, err = recipe.Parse(s.Recipe); err != nil {
			return r, nil, err
		}
	}
	r = recipe.Merge(recipe.Merge(r, given), flags)
	r.Version = recipe.Version
	return r, notes, r.Validate()
}
