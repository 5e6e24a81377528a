"""The tests use the programs in FACET_BUILD, and the Python package as its wheel holds it."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import BUILD, ROOT, Server, corner, write_pcd

_package = tempfile.TemporaryDirectory(prefix="facet-wheel-")


def pytest_configure():
    site = Path(_package.name)
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(site.glob("*.whl"))).extractall(site)
    (site / "facet-bag").write_text(
        f"#!{sys.executable}\nfrom facet.bag_command import main\nraise SystemExit(main())\n"
    )
    (site / "facet-bag").chmod(0o755)
    sys.path.insert(0, str(site))
    for name in [name for name in os.environ if name.startswith("FACET_") and name != "FACET_TEST_DATA"]:
        del os.environ[name]
    os.environ["PYTHONPATH"] = str(site)
    os.environ["PATH"] = os.pathsep.join([str(BUILD / "bin"), str(site), os.environ["PATH"]])


def pytest_unconfigure():
    _package.cleanup()


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def scan():
    write_pcd("scan.pcd", corner())
    return "scan.pcd"


@pytest.fixture
def data():
    if "FACET_TEST_DATA" not in os.environ:
        pytest.skip("FACET_TEST_DATA is not set")
    return Path(ROOT, os.environ["FACET_TEST_DATA"])


@pytest.fixture
def credentials():
    """Writes ca.pem, a certificate and key for each end, and a token. Returns the server's flags for them."""
    import trustme

    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    for name, identity in (("server", "127.0.0.1"), ("robot", "robot.test")):
        issued = authority.issue_cert(identity)
        issued.cert_chain_pems[0].write_to_path(f"{name}.pem")
        issued.private_key_pem.write_to_path(f"{name}.key")
    Path("token").write_text("# for the tests\n0123456789abcdef0123456789abcdef\n")
    return ["--tls-cert=server.pem", "--tls-key=server.key", "--tls-client-ca=ca.pem", "--token-file=token"]
