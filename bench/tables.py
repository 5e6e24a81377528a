"""Markdown tables, printed or put in their places in a page of the docs."""

import re
from collections.abc import Iterable, Sequence
from statistics import mean, pstdev

Row = dict[str, object]


def markdown(rows: Sequence[Row]) -> str:
    """Each row maps headings to cells. A cell that a row lacks is blank, and a float gets three decimals."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    cells = [[row.get(heading, "") for heading in headings] for row in rows]
    lines = [_line(headings), "|---" * len(headings) + "|", *map(_line, cells)]
    return "\n".join(lines) + "\n"


def _line(cells: Iterable[object]) -> str:
    return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"


def marked(name: str, rows: Sequence[Row]) -> str:
    return f"<!-- table: {name} -->\n{markdown(rows)}"


def with_table(page: str, name: str, rows: Sequence[Row]) -> str:
    """Replaces the table under the page's `<!-- table: NAME -->`."""
    updated, count = re.subn(rf"<!-- table: {re.escape(name)} -->\n(\|.*\n)*", lambda _: marked(name, rows), page)
    if count != 1:
        raise ValueError(f"the page has {count} places for the table {name}")
    return updated


def spread(values: Sequence[float]) -> str:
    """The mean and the standard deviation."""
    return f"{mean(values):.3f} ± {pstdev(values):.3f}" if len(values) > 1 else f"{values[0]:.3f}"


def span(values: Sequence[float]) -> str:
    return f"{min(values):.3f} to {max(values):.3f}"
