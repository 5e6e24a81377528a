"""The installed programs and libraries, used from outside the checkout."""

import os
import shutil
import subprocess

import pytest
from rig import BUILD, ROOT


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_cli_finds_the_server_beside_it(prefix):
    assert "1 results" in run(prefix / "bin/facet", "bench", "--frames=1", "--points=2000", cwd=prefix, env={})


@pytest.mark.parametrize(("example", "program"), [("client", "ask_server"), ("embed", "embed")])
def test_an_example_project(prefix, tmp_path, example, program):
    shutil.copytree(ROOT / "docs/examples" / example, tmp_path, dirs_exist_ok=True)
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    env = {**os.environ, "PATH": str(prefix / "bin")}
    assert run(tmp_path / "build" / program, env=env) == "1 region, 10000 labels\n"
    assert ("grpc" in run("ldd", tmp_path / "build" / program)) == (example == "client")
