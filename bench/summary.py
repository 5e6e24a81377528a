"""The headline figures for planes, beside their targets."""

from collections.abc import Sequence

from plane_tables import MOVES, best_peer, changes, facet_quality, mean_row
from programs import ROOT
from suite import HARD, LABELLED, REALISTIC, SENSORS, Suite
from tables import Row

# Where the invariance is measured.
STEADY = (*SENSORS, "mosd", "roofn3d", *LABELLED[:4])


def named_constants() -> int:
    """In the stage that makes planes of the papers' regions."""
    sources = (ROOT / "core/planes").glob("*")
    return sum("constexpr" in line for path in sources for line in path.read_text().splitlines())


def summary(suite: Suite) -> list[Row]:
    def quality(title: str, names: Sequence[str], target: str) -> Row:
        row = mean_row(suite, title, names)
        return {"Measure": row.pop("Set"), **row, "Target": target}

    def figure(title: str, value: object, target: str) -> Row:
        return {"Measure": title, "Facet": value, "Target": target}

    moved = [changes(suite, name) for name in STEADY]
    facet = {name: facet_quality(suite, suite.sets[name]) for name in (*SENSORS, *HARD)}
    rows = [
        quality("PQ, Kinect tables (`mosd`)", ["mosd"], "0.95"),
        quality("PQ, airborne roofs (`roofn3d`)", ["roofn3d"], "0.90"),
        quality("PQ, the first four labelled clouds", LABELLED[:4], "0.92"),
        quality("PQ, all five labelled clouds", LABELLED, ""),
        quality("PQ, five simulated sensors", SENSORS, "0.95"),
        quality("PQ, eight hard cases", HARD, "0.90"),
        quality("PQ, nine realistic scenes", REALISTIC, ""),
        figure("The worst hard case's mean", min(facet[name].mean() for name in HARD), "0.80"),
        figure("The worst run of any hard case", min(facet[name].min() for name in HARD), ""),
        figure("Most that one cloud's PQ moves with `--seed`", max(max(by["`--seed`"]) for by in moved), "0.01"),
        figure("The same with turning, moving or unit", max(max(by[move]) for by in moved for move in MOVES), "0.02"),
        figure("Named constants in refinement", named_constants(), "25"),
    ]
    if suite.with_peers:
        ahead = sum(float(facet[name].mean()) > (best_peer(suite, name) or 0) for name in SENSORS)
        rows.insert(7, figure("Sensors on which Facet leads every peer", ahead, str(len(SENSORS))))
    return rows
