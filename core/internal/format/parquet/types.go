package parquet

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

func plainWidth(e *spec.SchemaElement) int {
	switch e.Type.V {
	case spec.Int32, spec.Float:
		return 4
	case spec.Int64, spec.Double:
		return 8
	case spec.Int96:
		return 12
	case spec.FixedLenByteArray:
		return int(e.TypeLength.V)
	}
	return 0
}

var (
	millis = spec.TimeUnit{Value: new(spec.MilliSeconds)}
	micros = spec.TimeUnit{Value: new(spec.MicroSeconds)}
	nanos  = spec.TimeUnit{Value: new(spec.NanoSeconds)}
)

// logicalType returns a leaf's annotation, which an old file has only as a converted type.
func logicalType(e *spec.SchemaElement) spec.LogicalTypeValue {
	converted, ok := e.ConvertedType.Get()
	if e.LogicalType.Value != nil || !ok {
		return e.LogicalType.Value
	}
	switch converted {
	case deprecated.UTF8, deprecated.Enum:
		return new(spec.StringType)
	case deprecated.Json:
		return new(spec.JsonType)
	case deprecated.Decimal:
		return &spec.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	case deprecated.Date:
		return new(spec.DateType)
	case deprecated.TimeMillis:
		return &spec.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &spec.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &spec.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &spec.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint32:
		return &spec.IntType{BitWidth: 32}
	case deprecated.Uint64:
		return &spec.IntType{BitWidth: 64}
	}
	return nil
}

func unitOf(unit spec.TimeUnit) table.Unit {
	switch unit.Value.Duration() {
	case time.Millisecond:
		return table.Millis
	case time.Microsecond:
		return table.Micros
	}
	return table.Nanos
}

var bareScalars = [...]columnar.Scalar{
	spec.Boolean: columnar.Typed(table.Bool, columnar.AsIs),
	spec.Int32:   columnar.Typed(table.Int32, columnar.AsIs), spec.Int64: columnar.Typed(table.Int64, columnar.AsIs),
	spec.Int96: columnar.Typed(table.LocalDateTime, columnar.Int96),
	spec.Float: columnar.Typed(table.Float32, columnar.Single), spec.Double: columnar.Typed(table.Float64, columnar.AsIs),
	spec.ByteArray: columnar.Typed(table.Bytes, columnar.AsIs), spec.FixedLenByteArray: columnar.Typed(table.Bytes, columnar.AsIs),
}

// scalarOf returns the type of a leaf. An annotation that is unknown, or not for its physical type, has no effect.
func scalarOf(e *spec.SchemaElement, julianUnit table.Unit) (columnar.Scalar, error) {
	physical, width := e.Type.V, plainWidth(e)
	fixed := physical == spec.FixedLenByteArray
	if physical < 0 || int(physical) >= len(bareScalars) || fixed && (width < 1 || width > table.MaxRecordBytes) {
		return columnar.Scalar{}, columnar.Damaged("a column has no valid type")
	}
	integer, strings := physical == spec.Int32 || physical == spec.Int64, physical >= spec.ByteArray
	scalar := bareScalars[physical]
	if physical == spec.Int96 {
		scalar.Field.Unit = julianUnit
	} else if fixed && width == 12 && e.ConvertedType.V == deprecated.Interval {
		scalar = columnar.Typed(table.Text, columnar.MonthDayMillis)
	}
	where := func(fits bool, annotated columnar.Scalar) {
		if fits {
			scalar = annotated
		}
	}
	switch logical := logicalType(e).(type) {
	case *spec.StringType, *spec.EnumType:
		where(strings, columnar.Typed(table.Text, columnar.AsIs))
	case *spec.JsonType:
		where(strings, columnar.JSONText)
	case *spec.UUIDType:
		where(fixed && width == 16, columnar.Typed(table.Text, columnar.UUID))
	case *spec.Float16Type:
		where(fixed && width == 2, columnar.Typed(table.Float32, columnar.Half))
	case *spec.NullType:
		scalar = columnar.Typed(table.Text, columnar.Nothing)
	case *spec.DateType:
		where(physical == spec.Int32, columnar.Typed(table.Date, columnar.AsIs))
	case *spec.IntType:
		where(physical == spec.Int32 && !logical.IsSigned && logical.BitWidth == 32, columnar.Typed(table.Int64, columnar.Uint32))
		where(physical == spec.Int64 && !logical.IsSigned, columnar.Typed(table.Text, columnar.Uint64))
	case *spec.TimeType:
		if logical.Unit.Value != nil {
			where(integer, columnar.Timed(table.LocalTime, unitOf(logical.Unit)))
		}
	case *spec.TimestampType:
		if logical.Unit.Value != nil {
			where(physical == spec.Int64, columnar.Timed(table.LocalDateTime, unitOf(logical.Unit)))
			where(physical == spec.Int64 && logical.IsAdjustedToUTC, columnar.Timed(table.Instant, unitOf(logical.Unit)))
		}
	case *spec.DecimalType:
		if integer {
			return columnar.Decimal(columnar.DecimalWord, int(logical.Precision), int(logical.Scale))
		} else if strings {
			return columnar.Decimal(columnar.DecimalBig, int(logical.Precision), int(logical.Scale))
		}
	}
	return scalar, nil
}

// elementOf returns the leaf that a strand is written as. Seconds, which Parquet lacks, become milliseconds.
func elementOf(f table.Field) spec.SchemaElement {
	e := spec.SchemaElement{Name: f.Name, RepetitionType: thrift.New(spec.Optional)}
	const none = -1
	set := func(physical spec.Type, logical spec.LogicalTypeValue, converted deprecated.ConvertedType) {
		e.Type, e.LogicalType.Value = thrift.New(physical), logical
		e.ConvertedType = thrift.Null[deprecated.ConvertedType]{V: converted, Valid: converted != none}
	}
	unit, stamp := millis, deprecated.TimestampMillis
	switch f.Unit {
	case table.Micros:
		unit, stamp = micros, deprecated.TimestampMicros
	case table.Nanos:
		unit, stamp = nanos, none
	}
	switch {
	case f.Type == table.Bool:
		set(spec.Boolean, nil, none)
	case f.Type == table.Int32:
		set(spec.Int32, nil, none)
	case f.Type == table.Int64:
		set(spec.Int64, nil, none)
	case f.Type == table.Float32:
		set(spec.Float, nil, none)
	case f.Type == table.Float64:
		set(spec.Double, nil, none)
	case f.Type == table.Bytes:
		set(spec.ByteArray, nil, none)
	case f.Type == table.Date:
		set(spec.Int32, new(spec.DateType), deprecated.Date)
	case f.Type == table.Instant || f.Type == table.LocalDateTime:
		set(spec.Int64, &spec.TimestampType{IsAdjustedToUTC: f.Type == table.Instant, Unit: unit}, stamp)
	case f.Type == table.LocalTime && unit == millis:
		set(spec.Int32, &spec.TimeType{Unit: unit}, none)
	case f.Type == table.LocalTime:
		set(spec.Int64, &spec.TimeType{Unit: unit}, none)
	case f.Form == table.Unsigned:
		set(spec.Int64, &spec.IntType{BitWidth: 64}, deprecated.Uint64)
	case f.Form == table.JSON:
		set(spec.ByteArray, new(spec.JsonType), deprecated.Json)
	case f.Form == table.Decimal:
		e.Precision, e.Scale = thrift.New(int32(f.Precision)), thrift.New(int32(f.Scale))
		set(spec.Int64, &spec.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}, deprecated.Decimal)
		if width := columnar.DecimalBytes(&f); width > 8 {
			e.Type, e.TypeLength = thrift.New(spec.FixedLenByteArray), thrift.New(int32(width))
		} else if f.Precision <= 9 {
			e.Type = thrift.New(spec.Int32)
		}
	default:
		set(spec.ByteArray, new(spec.StringType), deprecated.UTF8)
	}
	return e
}
