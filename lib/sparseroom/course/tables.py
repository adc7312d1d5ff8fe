"""Small tables of results."""

from collections.abc import Mapping, Sequence

import pandas as pd

from sparseroom.display import Html


def table(
    data: pd.DataFrame | Sequence[Mapping] | Mapping[str, Sequence],
    *,
    digits: int | Mapping[str, int] = 2,
) -> Html:
    """A table that scrolls sideways on a narrow screen.

    Args:
        data: A list of rows (each a dict), a dict of columns, or a data frame.
        digits: Decimal places of the floats: one number for all, or one for each column named.
    """
    frame = pd.DataFrame(data)
    if any(frame.index.names):  # as a column, its name does not need a second row of headings
        frame = frame.reset_index(allow_duplicates=True)
    usual, special = (2, digits) if isinstance(digits, Mapping) else (digits, {})
    markup = frame.to_html(
        index=not pd.api.types.is_integer_dtype(frame.index),
        float_format=f"{{:.{usual}f}}".format,
        formatters={column: f"{{:.{places}f}}".format for column, places in special.items()},
        na_rep="–",
        border=0,
    )
    # The class of JupyterLab's own outputs gives a table their look inside a widget too.
    return Html(
        '<div class="results jp-RenderedHTMLCommon" tabindex="0" style="overflow-x:auto">'
        f"{markup}</div>"
    )
