"""Parquet and Arrow as pyarrow and DuckDB see them.

make DIR        writes files in every way that they can; so do make-long, make-wide, make-refused and make-seeds
check FILE...   compares each file with FILE.jsonl, and prints what differs
describe FILE   prints the types that pyarrow finds
shrink DIR      writes each DIR/*.parquet again as *.default.parquet and *.default.arrow, with no options
"""

import datetime
import decimal
import json
import math
import pathlib
import random
import re
import struct
import sys
import uuid

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.feather as feather
import pyarrow.parquet as pq

decimal.getcontext().prec = 200
TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
T = pa.types


def read(path):
    with open(path, "rb") as file:
        head = file.read(4)
    if head == b"PAR1":
        return pq.ParquetFile(path, page_checksum_verification=True).read()
    return (pa.ipc.open_file if head == b"ARRO" else pa.ipc.open_stream)(path).read_all()


def seconds(clock):
    hour, minute, second = clock.split(":")
    return int(hour) * 3600 + int(minute) * 60 + decimal.Decimal(second)


def days(date):
    year, month, day = map(int, re.fullmatch(r"([-+]?\d+)-(\d+)-(\d+)", date).groups())
    cycles, year = divmod(year - 2000, 400)  # datetime lacks the far years
    return (datetime.date(2000 + year, month, day) - datetime.date(1970, 1, 1)).days + cycles * 146097


def interval(text):
    return [decimal.Decimal(part or 0) for part in re.fullmatch(r"P(?:(-?\d+)M)?(?:(-?\d+)D)?(?:T(-?[\d.]+)S)?", text).groups()]


class Members(list):
    """A JSON object, whose keys may repeat."""


def parse(text):
    return json.loads(text, parse_float=decimal.Decimal, object_pairs_hook=Members)


def same(scalar, got):
    """Whether a JSON value is what an Arrow scalar holds."""
    kind = scalar.type
    if not scalar.is_valid:
        return got is None
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name == "arrow.uuid":
            return got == str(scalar.as_py())
        return got == parse(scalar.value.as_py()) if kind.extension_name == "arrow.json" else same(scalar.value, got)
    if T.is_dictionary(kind) or T.is_run_end_encoded(kind) or T.is_union(kind):
        return same(scalar.value, got)
    if got is None:
        return False
    if T.is_struct(kind):
        names = [field.name for field in kind]
        return [key for key, _ in got] == names and all(same(scalar[i], value) for i, (_, value) in enumerate(got))
    if T.is_map(kind):
        keys, values = scalar.values.field(0), scalar.values.field(1)
        return len(got) == len(keys) and all(
            (key == keys[i].as_py() or same(keys[i], parse(key))) and same(values[i], value) for i, (key, value) in enumerate(got)
        )
    if T.is_nested(kind):
        return len(got) == len(scalar.values) and all(map(same, scalar.values, got))
    if T.is_timestamp(kind):
        date, clock = got.removesuffix("Z").split("T")
        return got.endswith("Z") == bool(kind.tz) and (days(date) * 86400 + seconds(clock)) * TICKS[kind.unit] == scalar.value
    if T.is_date(kind):
        return days(got) == (scalar.value if T.is_date32(kind) else scalar.value // 86_400_000)
    if T.is_time(kind):
        return seconds(got) * TICKS[kind.unit] == scalar.value
    if T.is_duration(kind):
        return interval(got) == [0, 0, decimal.Decimal(scalar.value) / TICKS[kind.unit]]
    want = scalar.as_py()
    if T.is_interval(kind):
        return interval(got) == [want.months, want.days, decimal.Decimal(want.nanoseconds) / 10**9]
    if T.is_floating(kind):
        got = float(got)
        if not T.is_float64(kind):
            got = struct.unpack("f", struct.pack("f", got))[0]
        return math.isnan(got) and math.isnan(want) or struct.pack("d", got) == struct.pack("d", want)
    if isinstance(want, bytes):
        return got == "0x" + want.hex()
    return got == want and isinstance(got, bool) == isinstance(want, bool)


def compare(label, table, rows):
    while any(T.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    if table.num_rows != len(rows):
        return print(f"{label}: {len(rows)} rows, want {table.num_rows}")
    if rows and len(rows[0]) != table.num_columns:
        return print(f"{label}: {len(rows[0])} columns, want {table.column_names}")
    for i, (name, column) in enumerate(zip(table.column_names, table.columns)):
        for row, scalar in enumerate(column):
            key, got = rows[row][i]
            if not key.startswith(name) or not same(scalar, got):
                print(f"{label}: row {row} has {key} = {got!r}, want {name} = {scalar!r}"[:400])
                break


def check(paths):
    for path in paths:
        name, rows = pathlib.Path(path).name, [parse(line) for line in open(path + ".jsonl", encoding="utf-8", newline="\n")]
        table = read(path)
        compare(name, table, rows)
        if name.startswith("ours"):
            table.validate(full=True)
        if name.startswith("ours") and name.endswith(".parquet"):
            compare(name + " in DuckDB", duckdb.read_parquet(path).to_arrow_table().cast(table.schema), rows)
            check_statistics(name, pq.ParquetFile(path))
    print("checked", len(paths))


def check_statistics(name, file):
    for group in range(file.num_row_groups):
        table, chunks = file.read_row_group(group), file.metadata.row_group(group)
        for chunk in map(chunks.column, range(chunks.num_columns)):
            if chunk.path_in_schema not in table.column_names:
                continue
            column, stated = table[chunk.path_in_schema], chunk.statistics
            if isinstance(column.type, pa.BaseExtensionType):
                column = column.cast(column.type.storage_type)
            least, most = pc.min_max(column).values()
            if stated.null_count != column.null_count:
                print(f"{name}: {chunk.path_in_schema} states {stated.null_count} nulls, and has {column.null_count}")
            if not stated.has_min_max:
                if least.is_valid and not (T.is_floating(column.type) and pc.any(pc.is_nan(column)).as_py()):
                    print(f"{name}: {chunk.path_in_schema} has no bounds")
                continue
            bounds = [least.value, most.value] if T.is_temporal(column.type) else [least.as_py(), most.as_py()]
            found = [stated.min_raw, stated.max_raw] if T.is_temporal(column.type) else [stated.min, stated.max]
            if [b.decode() if isinstance(b, bytes) and isinstance(bounds[0], str) else b for b in found] != bounds:
                print(f"{name}: {chunk.path_in_schema} states the bounds {found}, and has {bounds}")


def sample(rows):
    rng = random.Random(7)
    words = ["", "pump", "süd", "温度", 'a "quoted", line\nbreak', "007", "x" * 40]

    def column(kind, value):
        return pa.array([None if rng.random() < 0.1 else value() for _ in range(rows)], kind)

    def signed(bits):
        return lambda: rng.getrandbits(bits) - 2 ** (bits - 1) >> rng.randrange(bits)

    def exact(precision, scale):
        return lambda: decimal.Decimal(rng.randrange(1 - 10**precision, 10**precision) // 10 ** rng.randrange(precision)).scaleb(-scale)

    def some(value):
        return lambda: [None if rng.random() < 0.1 else value() for _ in range(rng.randrange(4))]

    def word():
        return rng.choice(words)

    point = pa.struct([("x", pa.float64()), ("tags", pa.list_(pa.string()))])
    flat = {
        "id": pa.array(range(rows)),
        "flag": column(pa.bool_(), lambda: rng.random() < 0.9),
        **{f"i{bits}": column(pa.type_for_alias(f"int{bits}"), signed(bits)) for bits in (8, 16, 32, 64)},
        **{f"u{bits}": column(pa.type_for_alias(f"uint{bits}"), lambda: rng.getrandbits(bits)) for bits in (8, 16, 32, 64)},
        "f32": column(pa.float32(), lambda: rng.uniform(-9, 9)),
        "f64": column(pa.float64(), lambda: rng.choice([-0.0, 1e300, -math.inf, rng.random()])),
        "nan": column(pa.float64(), lambda: rng.choice([math.nan, 1.5])),
        "word": column(pa.string(), word),
        "text": column(pa.string(), lambda: word() + str(rng.random())),
        "blob": column(pa.binary(), lambda: rng.randbytes(rng.randrange(5))),
        "fixed": column(pa.binary(3), lambda: rng.randbytes(3)),
        **{f"d{p}": column(pa.decimal128(p, s), exact(p, s)) for p, s in ((5, 2), (18, 18), (38, 10))},
        "day": column(pa.date32(), signed(20)),
        "clock": column(pa.time32("ms"), lambda: rng.randrange(86_400_000)),
        "fine": column(pa.time64("us"), lambda: rng.randrange(86_400 * 10**6)),
        "instant": column(pa.timestamp("us", "Europe/Berlin"), signed(55)),
        "wall": column(pa.timestamp("ns"), signed(62)),
        "whole": column(pa.timestamp("s"), signed(33)),
        "nothing": pa.nulls(rows),
    }
    nested = {
        "point": column(point, lambda: {"x": rng.random(), "tags": some(word)()}),
        "grid": column(pa.list_(pa.list_(pa.int32())), some(some(signed(9)))),
        "points": column(pa.list_(point), some(lambda: {"x": rng.choice([None, 1.0]), "tags": some(word)()})),
        "map": column(pa.map_(pa.int32(), pa.decimal128(5, 2)), lambda: list(enumerate(some(exact(5, 2))()))),
        "uuid": column(pa.uuid(), lambda: uuid.UUID(int=rng.getrandbits(128)).bytes),
        "span": column(pa.duration("us"), signed(50)),
    }
    wide = {"d76": column(pa.decimal256(76, 20), exact(76, 20))}
    return pa.table(flat), pa.table(flat | nested), pa.table(wide)


def make(folder):
    flat, table, wide = sample(300)
    ways = {
        "default": {},
        "v2-zstd": {"data_page_version": "2.0", "compression": "zstd", "write_page_checksum": True},
        "v2-plain": {"data_page_version": "2.0", "compression": "none", "use_dictionary": False, "store_decimal_as_integer": True},
        "gzip-groups": {"compression": "gzip", "row_group_size": 70, "use_compliant_nested_type": False},
        "lz4-pages": {"compression": "lz4", "data_page_size": 64, "write_batch_size": 7, "dictionary_pagesize_limit": 200},
    }
    for name, options in ways.items():
        pq.write_table(table, f"{folder}/{name}.parquet", **options)
    pq.write_table(table.slice(0, 0), f"{folder}/empty.parquet")
    pq.write_table(wide, f"{folder}/wide.parquet")
    pq.write_table(flat.select(["wall"]), f"{folder}/int96.parquet", use_deprecated_int96_timestamps=True)
    for encoding, columns in {
        "DELTA_BINARY_PACKED": ["id", "i8", "i32", "i64", "u32", "u64"],
        "DELTA_LENGTH_BYTE_ARRAY": ["word", "text", "blob"],
        "DELTA_BYTE_ARRAY": ["word", "text", "fixed", "d38"],
        "BYTE_STREAM_SPLIT": ["i32", "i64", "f32", "f64", "fixed", "d38"],
    }.items():
        pq.write_table(flat.select(columns), f"{folder}/{encoding}.parquet", use_dictionary=False, column_encoding=encoding)
    for version in ("v1", "v2"):
        duckdb.sql(f"copy (from flat) to '{folder}/duckdb-{version}.parquet' (parquet_version {version})")

    kinds = pa.array([i % 2 for i in range(300)], pa.int8())
    for name, column in {
        "category": table["word"].dictionary_encode(),
        "view": table["text"].cast(pa.string_view()),
        "large": table["text"].cast(pa.large_string()),
        "sparse": pa.UnionArray.from_sparse(kinds, [flat["i32"].chunk(0), flat["word"].chunk(0)]),
        "dense": pa.UnionArray.from_dense(kinds, pa.array(range(300), pa.int32()), [flat["f64"].chunk(0), table["grid"].chunk(0)]),
        "pairs": pa.FixedSizeListArray.from_arrays(pa.array(range(600)), 2),
        "millis": flat["day"].cast(pa.date64()),
        "d76": wide["d76"],
    }.items():
        table = table.append_column(name, column)
    for compression in ("uncompressed", "lz4", "zstd"):
        feather.write_feather(table, f"{folder}/{compression}.arrow", compression=compression, chunksize=130)
    for name, legacy in (("stream", False), ("legacy", True)):
        schema = pa.schema([("word", pa.dictionary(pa.int8(), pa.string()))])
        options = pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True, use_legacy_format=legacy)
        with pa.ipc.new_stream(f"{folder}/{name}.arrows", schema, options=options) as stream:
            for entries in ("ab", "abcd", "xy"):  # a delta, and then a replacement
                indexes = pa.array([len(entries) - 1, None, 0], pa.int8())
                stream.write_batch(pa.record_batch([pa.DictionaryArray.from_arrays(indexes, list(entries))], schema=schema))


def make_long(folder):
    """Files of row n = (n, "value number " and n mod 1000, n / 4 or null, [n] * (n mod 3)), whose pages and batches are larger than a task."""
    rows = range(200_000)
    table = pa.table({
        "n": rows, "s": [f"value number {n % 1000}" for n in rows],
        "x": [None if n % 7 == 0 else n / 4 for n in rows], "l": [[n] * (n % 3) for n in rows],
    })
    pq.write_table(table, f"{folder}/default.parquet")
    huge = {"data_page_size": 1 << 30, "max_rows_per_page": 1 << 30, "dictionary_pagesize_limit": 1 << 30}
    pq.write_table(table, f"{folder}/one-page.parquet", **huge)
    pq.write_table(table, f"{folder}/one-delta.parquet", use_dictionary=False, column_encoding={"n": "DELTA_BINARY_PACKED", "s": "DELTA_BYTE_ARRAY"}, **huge)
    feather.write_feather(table, f"{folder}/one-batch.arrow", chunksize=len(rows))
    table = table.set_column(1, "s", pa.array(table["s"].to_pylist(), pa.string_view()))
    for compression in ("uncompressed", "zstd"):
        feather.write_feather(table, f"{folder}/views-{compression}.arrow", compression=compression, chunksize=len(rows))


def make_wide(folder):
    """A file of 1,100 columns, in two groups. Every hundredth is the row's number or null, in pages that outgrow a column's share of memory."""
    rows = range(3000)
    full = pa.array([None if n % 7 == 0 else f"{n:0100}" for n in rows])
    table = pa.table({f"c{i}": pa.nulls(len(rows), pa.bool_()) if i % 100 else full for i in range(1100)})
    encoded = [f"c{i}" for i in range(0, 600, 100)]
    pq.write_table(table, f"{folder}/wide.parquet", row_group_size=1800, max_rows_per_page=1000, use_dictionary=encoded)


def make_refused(folder):
    table = pa.table({"a": [1], "b": [2]})
    pq.write_table(table, f"{folder}/brotli.parquet", compression={"a": "snappy", "b": "brotli"})


def make_seeds(folder):
    """The small files in core/internal/format/columnar/testdata."""
    _, table, _ = sample(9)
    table = table.select(["i32", "flag", "f32", "word", "text", "d38", "clock", "point", "grid", "map"])
    bare = {"compression": "none", "store_schema": False, "write_statistics": False}
    pq.write_table(table, f"{folder}/dictionary.parquet", **bare)
    encodings = {"i32": "DELTA_BINARY_PACKED", "f32": "BYTE_STREAM_SPLIT", "word": "DELTA_BYTE_ARRAY", "text": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(table, f"{folder}/delta.parquet", data_page_version="2.0", use_dictionary=False, column_encoding=encodings, **bare)
    kinds = pa.array([i % 2 for i in range(9)], pa.int8())
    for name, column in {
        "category": table["word"].dictionary_encode(),
        "view": table["text"].cast(pa.string_view()),
        "runs": pa.RunEndEncodedArray.from_arrays([4, 9], ["a", None]),
        "windows": pa.ListViewArray.from_arrays(range(9), [2] * 9, pa.array(range(10))),
        "dense": pa.UnionArray.from_dense(kinds, pa.array(range(9), pa.int32()), [table["i32"].chunk(0), table["word"].chunk(0)]),
    }.items():
        table = table.append_column(name, column)
    with pa.ipc.new_stream(f"{folder}/nested.arrows", table.schema) as stream:
        stream.write_table(table)
    feather.write_feather(table.select(["i32", "category"]), f"{folder}/lz4.arrow")


def describe(path):
    print(", ".join(f"{field.name} {field.type}" for field in read(path).schema))


def shrink(folder):
    for path in list(pathlib.Path(folder).glob("*.parquet")):
        table = read(path)
        pq.write_table(table, path.with_suffix(".default.parquet"))
        feather.write_feather(table, path.with_suffix(".default.arrow"))


command, *arguments = sys.argv[1:]
if command == "check":
    check(arguments)
else:
    for argument in arguments:
        globals()[command.replace("-", "_")](argument)
