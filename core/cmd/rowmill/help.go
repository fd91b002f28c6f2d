package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sections head the flags in --help, by the first part of a setting's Path.
var sections = []struct{ path, title string }{
	{"own", "Flags"}, {"output", "Output"}, {"input", "Input"}, {"values", "Values"}, {"shape", "Reshaping"}, {"", "Columns and rows"}, {"tsfile", "Writing a TsFile"},
}

func showHelp(command *cobra.Command, _ []string) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\nUsage:\n  %s\n\nExamples:\n%s\n", command.Long, strings.TrimSuffix(command.UseLine(), " [flags]"), command.Example)
	if command.HasAvailableSubCommands() {
		text.WriteString("\nCommands:\n")
	}
	for _, sub := range command.Commands() {
		if sub.IsAvailableCommand() {
			text.WriteString(helpEntry(sub.Name(), sub.Short))
		}
	}
	entries := map[string]string{}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" {
			section, entry := describeFlag(flag)
			entries[section] += entry
		}
	})
	for _, section := range sections {
		if entries[section.path] != "" {
			fmt.Fprintf(&text, "\n%s:\n%s", section.title, entries[section.path])
		}
	}
	fmt.Print(text.String())
}

func describeFlag(flag *pflag.Flag) (section, entry string) {
	placeholder, help := pflag.UnquoteUsage(flag)
	section, spelling := "own", "--"+flag.Name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	if short := flag.Annotations[apacheShort]; short != nil {
		spelling = "-" + short[0] + ", " + spelling
	}
	if setting, ok := flag.Value.(settingFlag); ok && setting.Path != "" {
		var nested bool
		section, _, nested = strings.Cut(setting.Path, ".")
		if !nested {
			section = ""
		}
		if setting.Switch {
			spelling += "[=false]"
		}
		if setting.Repeats {
			help += " (may repeat)"
		}
	}
	return section, helpEntry(strings.TrimSpace(spelling+" "+placeholder), help)
}

// helpEntry lays out a term and its meaning in 80 columns.
func helpEntry(term, meaning string) (entry string) {
	const indent, width = 29, 80
	line := "  " + term
	if len(line) >= indent {
		entry, line = line+"\n", ""
	}
	for word := range strings.FieldsSeq(meaning) {
		if len(line)+1+len(word) > width {
			entry, line = entry+line+"\n", ""
		}
		line = fmt.Sprintf("%-*s %s", indent, line, word)
	}
	return entry + line + "\n"
}

// explainFlag answers a flag that cannot be read with what would be valid.
func explainFlag(command *cobra.Command, err error) error {
	seeHelp := "see " + command.CommandPath() + " --help"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var valid []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { valid = append(valid, "--"+flag.Name) })
		given := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			given = "-" + short
		}
		problem := recipe.Unknown("flag", given, valid)
		if problem.Remedy == "" || !command.HasParent() {
			problem.Remedy = seeHelp
		}
		return usageError{problem}
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		placeholder, _ := pflag.UnquoteUsage(bare.GetFlag())
		return usage("", "--%s needs a value: %s", bare.GetFlag().Name, strings.ReplaceAll(placeholder, "|", ", "))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		wanted := "a whole number up to 65535"
		if invalid.GetFlag().Value.Type() == "bool" {
			wanted = "true or false"
		}
		return usage("", "--%s: %q is not %s", invalid.GetFlag().Name, table.Excerpt([]byte(invalid.GetValue())), wanted)
	}
	return usage(seeHelp, "%w", err)
}
