"""Reads a JSON list of {"csv", "query"}, and prints a JSON list of what DuckDB makes of each, as CSV.

A query reads the table `source`, whose columns are all text.
"""
import json
import pathlib
import sys
import tempfile

import duckdb

results = []
with tempfile.TemporaryDirectory() as folder:
    given, made = pathlib.Path(folder, "in.csv"), pathlib.Path(folder, "out.csv")
    for job in json.load(sys.stdin):
        given.write_text(job["csv"], encoding="utf-8", newline="")
        with duckdb.connect() as db:
            db.read_csv(str(given), header=True, all_varchar=True, delimiter=",", quotechar='"').create("source")
            db.sql(job["query"]).write_csv(str(made))
        results.append(made.read_text(encoding="utf-8"))
json.dump(results, sys.stdout)
