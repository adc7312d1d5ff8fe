"""``sparseroom labs``: write the students' copies of the labs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from sparseroom.errors import InputError


@contextmanager
def course_extra() -> Iterator[None]:
    """Turn a failed import of the course's packages into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"the course needs {error.name}; in a clone, install it with: pip install '.[course]'"
        ) from None


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--lab", "names", multiple=True, help="Only this lab, by number (1 to 7) or name.")
def labs(folder: Path, names: tuple[str, ...]) -> None:
    """Write the seven lab notebooks, without their solutions, into FOLDER.

    They are 1 images, 2 greedy, 3 lasso, 4 bayesian, 5 sphere, 6 contest and 7 phones.
    A notebook that is already there is never replaced.
    """
    with course_extra():
        from sparseroom.course.labs.catalogue import LABS, lab_named
        from sparseroom.course.labs.copies import write_copies

    for path, new in write_copies([lab_named(name) for name in names] or LABS, folder).items():
        click.echo(f"Wrote {path}" if new else f"Kept {path}, which was there already")
