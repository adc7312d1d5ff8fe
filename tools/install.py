"""Installs the course into ``.venv``, or says in one line why it cannot be installed here.

An old Python may be asked to run this file, so it uses nothing new.
"""

import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = (ROOT / ".python-version").read_text().strip()
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Where every pin has a wheel, with the oldest glibc or macOS that will do.
SYSTEMS = {
    ("linux", "x86_64"): (2, 28),
    ("linux", "aarch64"): (2, 28),
    ("darwin", "arm64"): (14,),
    ("win32", "amd64"): (),
}


def this_system() -> tuple:
    """The system, the processor that this Python was built for, and the glibc or macOS."""
    machine = sysconfig.get_platform().split("-")[-1] if os.name == "nt" else platform.machine()
    library, glibc = platform.libc_ver()
    release = glibc if library == "glibc" else platform.mac_ver()[0]
    return sys.platform, machine, tuple(int(part) for part in release.split(".") if part)


def refusal(python: str, system: str, machine: str, release: tuple) -> str:
    """Why the course cannot be installed with this Python on this system, if it cannot."""
    if (system, machine) not in SYSTEMS or release < SYSTEMS[system, machine]:
        return (
            "the course needs 64-bit Linux with glibc 2.28 or later, macOS 14 or later on Apple "
            "silicon, or Windows on x86-64; here, use a Linux container or virtual machine"
        )
    if python != VERSION:
        return f"the course needs Python {VERSION}, not {python}; install it, and run this with it"
    return ""


def version_of(python: object) -> str:
    """Such as 3.14, or 3.14t for a free-threaded build, which needs wheels of its own."""
    code = (
        "import sys; free = 'free-threading' in sys.version;"
        "print('%d.%d' % sys.version_info[:2] + 't' * free)"
    )
    return subprocess.check_output([str(python), "-c", code], text=True).strip()


def main() -> object:
    """Returns pip's status, or the line with which to fail."""
    reason = refusal(version_of(sys.executable), *this_system())
    if reason:
        return f"error: {reason}"
    if not any(VENV_PYTHON.parent.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    elif version_of(VENV_PYTHON) != VERSION:
        return f"error: '{VENV}' was not made with Python {VERSION}; delete it, and run this again"
    command = [str(VENV_PYTHON), "-m", "pip", "install", "-r", "requirements.txt"]
    return subprocess.call(command, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
