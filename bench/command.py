"""The command line that accuracy.py and speed.py share: tables are chosen by name."""

import argparse
import sys
import time
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TypeVar

from data import Unavailable, add_data_flag
from tables import Row, marked, with_table

Context = TypeVar("Context")


def table_parser(description: str | None, names: Collection[str]) -> argparse.ArgumentParser:
    def table(name: str) -> str:
        if name not in names:
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(names)}")
        return name

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tables", nargs="*", type=table, metavar="TABLE", help=f"default: {', '.join(names)}")
    parser.add_argument("--update", type=Path, metavar="PAGE.md", help="also put each table in its place in this page")
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda"])
    add_data_flag(parser)
    return parser


def print_tables(
    args: argparse.Namespace, tables: Mapping[str, Callable[[Context], list[Row]]], context: Context
) -> int:
    """Returns the exit code, which is 1 if a table was left out for want of its data."""
    code = 0
    for name in args.tables or tables:
        start = time.monotonic()
        try:
            rows = tables[name](context)
        except Unavailable as reason:
            print(f"{name} is left out: {reason}", file=sys.stderr)
            code = 1
            continue
        print(marked(name, rows), flush=True)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
        if args.update:
            args.update.write_text(with_table(args.update.read_text(), name, rows))
    return code
