"""Where the benchmark's programs and caches are, and how a program is run."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("FACET_BUILD", ROOT / "build")) / "bin"
CACHE = Path(os.environ.get("FACET_BENCH_CACHE", ROOT / ".tools/bench"))


def run(*command: object, allow: tuple[int, ...] = (0,)) -> str:
    """Returns its standard output. Raises unless its exit code is allowed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in allow:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}: {done.stderr}")
    return done.stdout
