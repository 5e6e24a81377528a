"""Runs the code blocks of README.md and docs/ that follow a <!-- run --> line.

A page's blocks run in order in one folder, which holds scan.pcd, scans/, drive.mcap and a link to the build. Its shell
blocks share one shell, and its Python blocks one namespace.
"""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import BUILD, ROOT, read_pcd, run, write_recording

BLOCK = re.compile(r"^<!-- run -->\n```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in (*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))) if "\n<!-- run -->" in page.read_text()
]


@pytest.fixture
def samples():
    os.symlink(BUILD, "build")
    os.mkdir("scans")
    for seed, path in enumerate(["scan.pcd", "scans/1.pcd", "scans/2.pcd", "scans/3.pcd"]):
        run("facet", "simulate", "--seed", seed + 1, path)
    cloud = read_pcd("scan.pcd").ravel()
    write_recording("drive.mcap", [np.column_stack([cloud[axis] for axis in "xyz"])] * 2)


def script_of(text):
    blocks = BLOCK.findall(text)
    assert len(blocks) == text.count("\n<!-- run -->"), "a marker is not followed by a code block"
    assert {language for language, _ in blocks} <= {"sh", "bash", "python"}
    python = [code for language, code in blocks if language == "python"]
    script = []
    for language, code in blocks:
        if language != "python":
            script.append(code)
        elif code is python[-1]:
            script.append(shlex.join([sys.executable, "-c", "\n".join(python)]))
    return "\n".join(script)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, samples):
    with open("output.log", "w") as log:
        command = ["bash", "-euxo", "pipefail", "-c", script_of(page.read_text())]
        shell = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        try:
            shell.wait(timeout=240)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, Path("output.log").read_text(errors="replace")
