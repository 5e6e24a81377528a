"""CTest sees a pytest file as one test, so with --skip-status a skipped case keeps the file from showing as a pass."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--skip-status", type=int, help="the exit status if a case is skipped and none fails")


def pytest_sessionfinish(session, exitstatus):
    status = session.config.getoption("--skip-status")
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if status and exitstatus == pytest.ExitCode.OK and ("skipped" in outcomes or "xfailed" in outcomes):
        session.exitstatus = status
