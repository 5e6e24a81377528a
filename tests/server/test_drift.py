"""The server must not build once the .proto files and the core's structs differ. The cases change copies of them."""

import json
import shlex
import shutil
import subprocess

import pytest
from rig import BUILD, ROOT


def change(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def compile_converter(headers):
    """With the folder `headers` ahead of the checkout."""
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    (entry,) = (entry for entry in commands if entry["file"].endswith("/server/convert.cc"))
    compiler, *flags = shlex.split(entry["command"])
    command = [compiler, f"-I{headers}", *flags, "-fsyntax-only"]
    return subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)


def test_each_drift_of_the_core_is_a_compile_error(tmp_path):
    (tmp_path / "core").mkdir()
    for name in ("options.h", "result.h"):
        shutil.copy(ROOT / "core" / name, tmp_path / "core")
    assert compile_converter(tmp_path).returncode == 0

    change(tmp_path / "core/options.h", "  bool refine", "  double unknown = 0;\n  bool refine")
    change(tmp_path / "core/result.h", "double going", "double tread_depth")
    change(tmp_path / "core/result.h", "double rms", "float rms")
    change(tmp_path / "core/result.h", "kFlush, ", "kFlush, kRounded, ")
    errors = "\n".join(line for line in compile_converter(tmp_path).stderr.splitlines() if "error" in line)
    for cause in ("decomposes into|structured binding", "going", "Exactly", "kRounded"):
        assert any(words in errors for words in cause.split("|")), errors


@pytest.fixture
def proto(tmp_path):
    return shutil.copytree(ROOT / "proto", tmp_path / "proto")


def generate_fields(proto):
    descriptors, output = proto / "descriptors", proto / "fields"
    protoc = ["protoc", f"-I{proto}", "--include_imports", f"-o{descriptors}", "facet/v1/service.proto"]
    subprocess.run(protoc, check=True)
    return subprocess.run([BUILD / "proto/generate_core_fields", descriptors, output], capture_output=True, text=True)


def test_the_echo_is_up_to_date(proto):
    subprocess.run([proto / "echo-options"], check=True)
    assert (proto / "facet/v1/result.proto").read_text() == (ROOT / "proto/facet/v1/result.proto").read_text()


def test_a_new_option_stops_the_build_until_it_is_echoed(proto):
    change(proto / "facet/v1/options.proto", "  reserved 17", "  optional double unknown = 999;\n  reserved 17")
    refused = generate_fields(proto)
    assert refused.returncode == 1 and "lacks Options.unknown; run proto/echo-options" in refused.stderr
    subprocess.run([proto / "echo-options"], check=True)
    assert generate_fields(proto).returncode == 0
    assert "from.options.unknown" in (proto / "fields").read_text()
