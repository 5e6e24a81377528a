"""scripts/tidy must never take an old pass for a file that would fail now. Each case has a small project of its own."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

TIDY = Path(__file__).resolve().parents[2] / "scripts/tidy"
SETTINGS = "Checks: '-*,modernize-use-nullptr'\nWarningsAsErrors: '*'\nHeaderFilterRegex: '.*'\n"
FAULT = "inline int* fault = 0;\n"
SOURCE = """#include <part.h>
int* excused = 0;  // NOLINT
#if defined(FAULTY) || __has_include(<optional_part.h>)
int* hidden = 0;
#endif
typedef int Old;
"""

pytestmark = pytest.mark.skipif(not shutil.which("clang-tidy"), reason="clang-tidy is not installed")


class Project:
    def __init__(self, root):
        self.root = root
        self.write(".clang-tidy", SETTINGS)
        self.write("src/main.cc", SOURCE)
        self.write("src/other.cc", "int other;\n")
        self.write("second/part.h", "")
        self.configure()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def configure(self, *builds):
        sources = [self.root / "src/main.cc"] * max(len(builds), 1) + [self.root / "src/other.cc"]
        command = f"c++ -std=c++20 -I{self.root}/first -I{self.root}/second"
        entries = [
            {"directory": str(self.root / "build"), "file": str(path), "command": f"{command} {flags} -o a.o -c {path}"}
            for path, flags in zip(sources, [*builds, "", ""], strict=False)
        ]
        self.write("build/compile_commands.json", json.dumps(entries))

    def tidy(self, *more):
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.root.parent / "cache")}
        command = [TIDY, "src/main.cc", "src/other.cc", *more]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr


@pytest.fixture
def passed(tmp_path):
    project = Project(tmp_path / "project")
    assert project.tidy() == (0, "clang-tidy: 2 to check, 0 unchanged since they passed\n")
    return project


def test_only_what_changed_is_checked_again_in_any_checkout(passed, tmp_path):
    clone = Project(tmp_path / "clone")
    assert clone.tidy() == (0, "clang-tidy: 0 to check, 2 unchanged since they passed\n")
    clone.write("second/part.h", "int sound();\n")
    assert clone.tidy() == (0, "clang-tidy: 1 to check, 1 unchanged since they passed\n")


CHANGES = {
    "source": lambda project: project.write("src/main.cc", FAULT),
    "comment": lambda project: project.write("src/main.cc", SOURCE.replace("NOLINT", "")),
    "header": lambda project: project.write("second/part.h", FAULT),
    "header ahead on the path": lambda project: project.write("first/part.h", FAULT),
    "header only tested for": lambda project: project.write("first/optional_part.h", ""),
    "header gone": lambda project: (project.root / "second/part.h").unlink(),
    "flags": lambda project: project.configure("-DFAULTY"),
    "second build of a file": lambda project: project.configure("", "-DFAULTY"),
    "settings": lambda project: project.write(".clang-tidy", SETTINGS.replace("nullptr", "using")),
    "nearer settings": lambda project: project.write("src/.clang-tidy", SETTINGS.replace("nullptr", "using")),
    "broken settings": lambda project: project.write(".clang-tidy", "Cheks: none\n"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_brings_a_fault_fails_every_time(passed, change):
    CHANGES[change](passed)
    for _ in range(2):
        code, output = passed.tidy()
        assert code == 1 and "error" in output and "Traceback" not in output


def test_a_file_outside_the_build_is_checked(passed):
    passed.write("example.cc", FAULT)
    code, output = passed.tidy("example.cc")
    assert code == 1 and "example.cc:1:21: error: use nullptr" in output
