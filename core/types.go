package core

import (
	"rowmill/core/internal/config"
	"rowmill/core/internal/engine"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// What a call is given. `go doc -all ./core/internal/engine` describes each field.
type (
	// Job is a conversion: Inputs, a Recipe, and a Folder or Open for the results.
	Job = engine.Job
	// Input is one file or stream: a Name, and either At and Size, or Stream.
	Input = engine.Input
	// Settings are the ways to describe a conversion: Configs, a Recipe's JSON and Flags.
	Settings = engine.Settings
	// Config is a configuration of any kind, or a resource that one names: its Name and Text.
	Config = config.File
	// Resources bounds the cores and the memory that a job uses.
	Resources = engine.Resources
	// Shared is what the files of one batch have in common.
	Shared = engine.Shared
)

// What a call gives.
type (
	// Report accounts for a finished job.
	Report = engine.Report
	// File is one result.
	File = engine.File
	// Skipped counts what is neither written nor rejected.
	Skipped = table.Skipped
	// Progress says how far a job is.
	Progress = engine.Progress
	// Inspection is what Convert would start from.
	Inspection = engine.Inspection
	// Resolved is what one table of an input is converted by.
	Resolved = engine.Resolved
	// Previewed is the start of a conversion.
	Previewed = engine.Previewed
	// Grid is the first rows of a table, printed.
	Grid = engine.Grid
	// GridColumn describes a column of a Grid.
	GridColumn = engine.GridColumn
	// Offer is some settings that would give a better table.
	Offer = format.Offer
	// Guess is something that was decided without being told.
	Guess = table.Guess
	// Problem is a fault with its place, its value and the way out.
	Problem = table.Problem
	// Choice is one answer to a Problem that is a question.
	Choice = table.Choice
	// Kind says whose fault a Problem is.
	Kind = table.Kind
)

// The kinds of Problem.
const (
	BadData    = table.BadData
	BadSetting = table.BadSetting
	Question   = table.Question
	Limit      = table.Limit
	IO         = table.IO
	Cancelled  = table.Cancelled
	Bug        = table.Bug
)
