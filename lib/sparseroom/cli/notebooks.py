"""``sparseroom notebooks``: write the book as notebooks for a reader."""

from pathlib import Path

import click

from sparseroom.cli.labs import course_extra
from sparseroom.cli.separate import PATH
from sparseroom.errors import InputError


@click.command()
@click.argument("folder", type=PATH, default="notebooks")
@click.option("--book", type=PATH, default="book", help="The folder 'book' of a clone.")
def notebooks(folder: Path, book: Path) -> None:
    """Write the book into FOLDER as notebooks to run. Those that you have edited are kept."""
    with course_extra():
        from sparseroom.course.reader import Book, write_copies

    if folder.resolve().is_relative_to(book.resolve()):
        raise InputError(f"'{folder}' is among the book's sources; choose a folder outside them")
    for path in write_copies(Book(book), folder):
        click.echo(f"Kept your {path}. For the book's newer one, rename yours and run this again.")
    click.echo(f"The notebooks are in '{folder}'. Open them with: jupyter lab \"{folder}\"")
