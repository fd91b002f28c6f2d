"""Runs a statement of Polars for each line of standard input, and prints its seconds, which leave out start-up.

Usage: polars_peer.py STATEMENT IN OUT
"""

import sys
import time

import polars


def main(statement: str, source: str, target: str) -> None:
    for _ in sys.stdin:
        start = time.perf_counter()
        exec(statement, {"pl": polars, "IN": source, "OUT": target})
        print(time.perf_counter() - start, flush=True)


main(*sys.argv[1:])
