"""The pins, the lower bounds and the installer. The resolver needs the package index."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]
INSTALLER = runpy.run_path(ROOT / "tools/install.py")
VERSION, SYSTEMS = INSTALLER["VERSION"], INSTALLER["SYSTEMS"]
TARGETS = {  # uv's names
    ("linux", "x86_64"): "x86_64-manylinux_{}_{}",
    ("linux", "aarch64"): "aarch64-manylinux_{}_{}",
    ("darwin", "arm64"): "aarch64-apple-darwin",
    ("win32", "amd64"): "x86_64-pc-windows-msvc",
}


def pins(text):
    return {name: Version(number) for name, number in re.findall(r"(?m)^([\w-]+)==(\S+)", text)}


def pins_of(file):
    return pins((ROOT / file).read_text())


def resolve(*arguments, system=("linux", "x86_64")):
    """What would be installed on the oldest release of a system, with no compiler."""
    options = ["--only-binary=:all:", f"--python-version={VERSION}"]
    options += [f"--python-platform={TARGETS[system].format(*SYSTEMS[system])}"]
    command = [sys.executable, "-m", "uv", "pip", "compile", *options, *arguments]
    macos = {"MACOSX_DEPLOYMENT_TARGET": "{}.0".format(*SYSTEMS["darwin", "arm64"])}
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | macos, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return pins(result.stdout)


@pytest.mark.parametrize("system", SYSTEMS, ids="-".join)
def test_all_that_the_course_needs_is_pinned_and_has_a_wheel(system):
    needed = resolve("requirements.txt", "pyproject.toml", "--extra=course", system=system)
    assert "jupyterlab" in needed
    assert needed.items() <= pins_of("requirements.txt").items()


def test_the_tests_run_on_the_readers_pins():
    assert pins_of("requirements.txt").items() <= pins_of("requirements-dev.txt").items()


def test_binders_own_packages_agree_with_the_pins():
    assert {"notebook", "jupyterlab"} <= resolve(".binder/requirements.txt").keys()
    assert (ROOT / ".binder/runtime.txt").read_text().strip() == f"python-{VERSION}"


def test_the_lower_bounds_can_be_installed_together():
    """So that ``make lowest`` runs the very releases that are declared."""
    lowest = resolve("pyproject.toml", "--resolution=lowest-direct")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirement in map(Requirement, project["dependencies"]):
        (bound,) = requirement.specifier
        assert lowest[canonicalize_name(requirement.name)] == Version(bound.version), requirement


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (("3.11", "linux", "x86_64", (2, 36)), "not 3.11"),
        (("3.15", "win32", "amd64", ()), "not 3.15"),
        (("3.14t", "darwin", "arm64", (15, 1)), "not 3.14t"),
        ((VERSION, "darwin", "x86_64", (15, 1)), "Apple silicon"),
        ((VERSION, "darwin", "arm64", (13, 6)), "macOS 14"),
        ((VERSION, "win32", "arm64", ()), "Windows on x86-64"),
        ((VERSION, "linux", "x86_64", ()), "glibc"),
    ],
)
def test_a_system_without_wheels_is_refused(setting, cause):
    assert cause in INSTALLER["refusal"](*setting)


def test_supported_systems_are_accepted():
    assert not INSTALLER["refusal"](VERSION, *INSTALLER["this_system"]())
    for system, oldest in SYSTEMS.items():
        assert not INSTALLER["refusal"](VERSION, *system, oldest)


def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    (tmp_path / ".python-version").write_text("3.99\n")
    command = [sys.executable, tmp_path / "tools/install.py"]
    result = subprocess.run(command, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and line.startswith("error: the course needs Python 3.99")
    assert not (tmp_path / ".venv").exists()
