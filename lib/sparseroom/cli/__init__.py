"""The ``sparseroom`` command."""

import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import click

from sparseroom.cli.demo import demo
from sparseroom.cli.devices import devices
from sparseroom.cli.grade import grade
from sparseroom.cli.labs import labs
from sparseroom.cli.notebooks import notebooks
from sparseroom.cli.reproduce import reproduce
from sparseroom.cli.separate import separate
from sparseroom.errors import InputError


@click.group(
    commands=[separate, devices, demo, reproduce, notebooks, labs, grade],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sparseroom")
def commands() -> None:
    """Find and separate the talkers in a microphone array's recording."""


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and turn whatever the user can mend into one line and a status."""
    logging.basicConfig(format="warning: %(message)s")
    try:
        with _tidy_termination():
            commands.main(arguments, "sparseroom", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        return _fail(f"{error.format_message()} See 'sparseroom --help'.", 2)
    except InputError as error:
        return _fail(str(error), 2)
    except OSError as error:
        return _fail(f"{error}; check the free space and the permissions", 2)
    except click.Abort:
        return _fail("interrupted", 130)
    return 0


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Make SIGTERM unwind the stack as Ctrl-C does, so that what is half written is removed."""

    def leave(number: int, _frame: FrameType | None) -> None:
        sys.exit(_fail("terminated", 128 + number))

    if threading.current_thread() is not threading.main_thread():  # no other gets signals
        yield
        return
    previous = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _fail(message: str, status: int) -> int:
    print("error:", *message.splitlines(), file=sys.stderr)
    return status
