"""Prints what the CLI and the Python client cost beyond the segmentation itself.

Run it with build/bin on PATH and the Python package installed.
"""

import os
import re
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from support import Server, read_pcd, run

import facet


def report(name, attempt, repeats):
    """`attempt` does the work once, and returns the milliseconds that the server spent segmenting."""
    inside, beyond = [], []
    for _ in range(repeats):
        for old in Path().glob("out.*"):
            old.unlink()
        start = time.perf_counter()
        inside.append(attempt())
        beyond.append(1000 * (time.perf_counter() - start) - inside[-1])
    print(f"| {name} | {statistics.median(inside):.1f} | {statistics.median(beyond):.1f} | {min(beyond):.1f} |")


def report_cli(name, words):
    report(name, lambda: float(re.search(r"([\d.]+) ms on", run("facet", "segment", *words.split()).stdout)[1]), 9)


def simulated(path, *flags):
    run("facet", "simulate", path, *flags)
    cloud = read_pcd(path).ravel()
    return np.column_stack([cloud[axis] for axis in "xyz"])


def main():
    np.savetxt("map.csv", simulated("map.pcd", "--sensor", "map", "--points", 1_000_000), "%.4f", ",")
    scan = simulated("scan.pcd")
    print("| Case | Segmentation, ms | The rest, median | The rest, least |\n|---|---|---|---|")
    report_cli("1M points, binary PCD to labels, private server", "map.pcd --labels out.txt")
    with Server() as server, facet.Client(server.address) as client, client.stream() as stream:
        for name, words in {
            "1M points, binary PCD to labels": "map.pcd --labels out.txt",
            "1M points, binary PCD to labels, JSON and PLY": "map.pcd --labels out.txt --json out.json -o out.ply",
            "1M points, binary PCD to the viewer": "map.pcd --html out.html",
            "1M points, CSV to labels": "map.csv --labels out.txt",
            "One LiDAR scan to labels": "scan.pcd --labels out.txt",
        }.items():
            report_cli(name, f"{words} --server {server.address}")
        report("One LiDAR scan, Python's `segment`", lambda: client.segment(scan).timings_ms["total"], 100)
        report("One LiDAR scan, Python's `submit`", lambda: stream.submit(scan).result().timings_ms["total"], 100)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
