"""What CTest makes of a pytest file that facet_pytest registers."""

import re
import shutil
import subprocess
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
CASES = {"passes": "assert 1", "skips": "import pytest; pytest.skip()", "fails": "assert 0"}
FILES = {"sound": ["passes"], "partial": ["passes", "skips"], "broken": ["skips", "fails"]}


def test_a_skip_is_no_pass_and_hides_no_failure(tmp_path):
    shutil.copy(TESTS / "conftest.py", tmp_path)
    project = (
        f"cmake_minimum_required(VERSION 3.25)\nproject(p NONE)\nenable_testing()\ninclude({TESTS}/Pytest.cmake)\n"
    )
    for name, cases in FILES.items():
        (tmp_path / f"test_{name}.py").write_text("".join(f"def test_{case}(): {CASES[case]}\n" for case in cases))
        project += f"facet_pytest({name} test_{name}.py)\n"
    (tmp_path / "CMakeLists.txt").write_text(project)
    subprocess.run(["cmake", "-B", "build", "-G", "Ninja"], cwd=tmp_path, check=True)
    report = subprocess.run(["ctest"], cwd=tmp_path / "build", capture_output=True, text=True).stdout
    outcomes = dict(re.findall(r"Test #\d: (\w+) \W+(\w+)", report))
    assert outcomes == {"sound": "Passed", "partial": "Skipped", "broken": "Failed"}
