"""``sparseroom grade``: mark a folder of submitted labs."""

import secrets
from pathlib import Path
from tempfile import TemporaryFile

import click

from sparseroom.cli.labs import course_extra
from sparseroom.errors import InputError


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="grades.csv",
    help="The CSV file. The contest's leaderboard goes beside it.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Fixes the checks' inputs and the contest's rooms.  [default: a random one]",
)
@click.option("--lab", help="The lab, for notebooks that have lost their label.")
@click.option("--seconds", default=30.0, help="CPU time for one statement or one call.")
@click.option("--megabytes", default=2000.0, help="Memory for one notebook.")
@click.option("--overwrite", is_flag=True, help="Replace earlier grades.")
def grade(
    folder: Path,
    out: Path,
    seed: int | None,
    lab: str | None,
    seconds: float,
    megabytes: float,
    overwrite: bool,
) -> None:
    """Mark every notebook in FOLDER, and write the marks and feedback to a CSV file.

    The seven labs may be mixed. Lab 7 is marked on simulated phones, and needs no recordings.

    This runs the students' code with your permissions. Use a container or a spare account.
    """
    with course_extra():
        from sparseroom.course.labs import gradebook, grading
        from sparseroom.course.labs.catalogue import lab_named
        from sparseroom.course.labs.supervisor import Limits

    limits, lab = Limits(seconds, megabytes), lab and lab_named(lab)
    paths, board = grading.submissions_in(folder), out.with_name(f"{out.stem}-leaderboard.csv")
    if out.suffix.lower() != ".csv":
        raise InputError(f"'{out}' is not a CSV file; give --out a name that ends in .csv")
    for path in (out, board):
        if path.exists() and not overwrite:
            raise InputError(f"'{path}' exists; choose another --out, or add --overwrite")
    out.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=out.parent).close()  # fail now, not after an hour's grading
    seed = secrets.randbelow(10**9) if seed is None else seed
    grades = {}
    for path in paths:
        name = path.relative_to(folder).as_posix()
        result = grades[name] = grading.grade(path, seed, limits, lab)
        outcome = f"{result.marks}/{result.out_of}" if result.verdicts else result.feedback
        click.echo(f"{name!r}: {outcome}")
    gradebook.write_csv(out, gradebook.grade_rows(grades, seed))
    click.echo(f"Wrote {out}, with seed {seed}")
    board.unlink(missing_ok=True)  # an earlier one would not match the new grades
    if ranking := gradebook.leaderboard_rows(grades):
        gradebook.write_csv(board, ranking)
        click.echo(f"Wrote {board}")
