// Package shape has the stages that change the number of rows. They come right
// after the reader, so types and expressions know only the columns that come out.
//
// Those that stream make a Chain. A pivot must see all rows first, and has a
// package of its own.
package shape

import (
	"slices"

	"rowmill/core/internal/format/jsonrows"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Maker returns the Stage that a Recipe asks for on some columns, or nil if it asks for none.
type Maker func(r *recipe.Recipe, columns table.Schema) (table.Stage, error)

// Makers lists the stages that run after arrays are taken apart, in order.
var Makers = []Maker{newGeometry, newLeaveOut, newUnpivot}

// Setup is what a Chain is made from.
type Setup struct {
	// Columns are the reader's.
	Columns table.Schema `json:",omitzero"`
	// Elements lists the columns that the arrays' elements are known to have.
	Elements []table.Late `json:",omitzero"`
	// SkipChildless leaves out a row whose array is empty, for want of a time.
	SkipChildless bool `json:",omitzero"`
}

// Chain is the stages of a Recipe that stream.
type Chain struct {
	// Schema is the columns that come out.
	Schema table.Schema
	// Fault says what is wrong with the first setting whose stage is left out. A
	// column that it names may still turn up.
	Fault error

	explodes []*explode
	stages   []table.Stage
}

// New compiles a Chain.
func New(r *recipe.Recipe, setup Setup) *Chain {
	c := &Chain{Schema: setup.Columns}
	for step := range len(r.Shape.Explode) + min(len(r.Shape.Zip), 1) {
		stage, err := newExplode(r, step, c.Schema, setup)
		if c.passes(err) {
			c.explodes, c.Schema = append(c.explodes, stage), stage.schema
		}
	}
	for _, newStage := range Makers {
		stage, err := newStage(r, c.Schema)
		if c.passes(err) && stage != nil {
			c.stages, c.Schema = append(c.stages, stage), stage.Schema()
		}
	}
	return c
}

func (c *Chain) passes(err error) bool {
	if c.Fault == nil {
		c.Fault = err
	}
	return err == nil
}

// IsEmpty reports whether rows come out as they go in.
func (c *Chain) IsEmpty() bool { return len(c.explodes)+len(c.stages) == 0 && c.Fault == nil }

// Run reshapes a Batch. If elements have columns that the Setup lacks, it returns
// those instead, and leaves the Batch half done.
func (c *Chain) Run(b *table.Batch) ([]table.Late, error) {
	for _, stage := range c.explodes {
		if late, err := stage.run(b); late != nil || err != nil {
			return late, err
		}
	}
	for _, stage := range c.stages {
		if b.Rows > 0 {
			stage.Run(b)
		}
	}
	return nil, nil
}

// AddPaths adds the paths of the elements' columns to those of the reader's.
func (c *Chain) AddPaths(paths map[string][]string) {
	for _, stage := range c.explodes {
		for _, s := range stage.sources {
			outer := paths[s.name]
			if outer == nil {
				outer = []string{s.name}
			}
			for _, late := range s.known {
				path := late.Path
				if path[0] == s.name {
					path = slices.Concat(outer, path[1:])
				}
				if len(path) > 1 {
					paths[late.Name()] = path
				}
			}
		}
	}
}

// under returns the columns that have a key's name or lie under it.
func under(setting string, keys []string, columns table.Schema) ([]int, error) {
	var found []int
	index := table.NewNameIndex(columns.Names())
	for _, key := range keys {
		before := len(found)
		for i, field := range columns {
			if isUnder(field.Name, key) {
				found = append(found, i)
			}
		}
		if len(found) == before {
			i, err := index.Need(setting, jsonrows.ColumnOf(key))
			if err != nil {
				return nil, err
			}
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func isUnder(name, key string) bool {
	return len(name) >= len(key) && name[:len(key)] == key && (len(name) == len(key) || name[len(key)] == '.')
}
