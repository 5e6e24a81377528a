import contextlib
import os

import pytest
from rig import Server


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("FACET_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def launch(tmp_path):
    """Starts servers in the test's folder, and stops them afterwards."""
    with contextlib.ExitStack() as stack:

        def start(*flags, program="facet-fault-server", env=()):
            server = Server(tmp_path, flags, program, dict(env))
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def serve(launch):
    return lambda *flags, **options: launch(*flags, **options).await_ready()
