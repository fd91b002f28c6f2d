// Package all registers every format. Inputs are recognised, and choices are
// listed, in this order.
package all

import (
	"rowmill/core/internal/format"
	"rowmill/core/internal/format/arrow"
	"rowmill/core/internal/format/delimited"
	"rowmill/core/internal/format/features"
	"rowmill/core/internal/format/jsonrows"
	"rowmill/core/internal/format/lineprotocol"
	"rowmill/core/internal/format/parquet"
	"rowmill/core/internal/format/series"
	"rowmill/core/internal/format/xlsx"
)

func init() {
	format.Register(delimited.Formats...)
	format.Register(jsonrows.Formats...)
	format.Register(features.Formats...)
	format.Register(series.Formats...)
	format.Register(xlsx.Formats...)
	format.Register(parquet.Formats...)
	format.Register(arrow.Formats...)
	format.Register(lineprotocol.Formats...)
}
