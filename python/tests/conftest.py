"""The tests use the installed package. Those that need another library skip without it, unless WAYS_NO_SKIPS is set."""
import importlib
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
import ways


@pytest.fixture
def need():
    return importlib.import_module if os.environ.get("WAYS_NO_SKIPS") else pytest.importorskip


@pytest.fixture
def command():
    """Runs the `ways` that was installed with the package."""
    program = Path(sysconfig.get_path("scripts")) / "ways"
    return lambda *arguments: subprocess.check_output([program, *arguments], stdin=subprocess.DEVNULL, encoding="utf-8")


@pytest.fixture
def lions():
    return ways.Model("board 2 by n; piece lion attacks wazir")


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]
