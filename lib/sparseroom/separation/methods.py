"""The methods by name, and which options and setups each accepts."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, signature
from typing import Any

from sparseroom.errors import InputError
from sparseroom.separation.auto import auto
from sparseroom.separation.odl import plan_odl
from sparseroom.separation.plan import Plan
from sparseroom.separation.single_pass import check_support, single_pass, structure_named
from sparseroom.setup import Setup
from sparseroom.solvers import SOLVERS

Method = partial[Plan]  # of the studied audio and its setup; `auto` takes the walkers too

METHODS: dict[str, Callable[..., Plan]] = {"auto": auto, "odl": plan_odl}


def choose(name: str, setup: Setup, talkers: int | None, options: dict[str, Any]) -> Method:
    """The named method with its options filled in. An option of None counts as not given."""
    options = {key: value for key, value in options.items() if value is not None}
    if name not in [*METHODS, *SOLVERS]:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS | SOLVERS)}")
    if name != "auto" and not setup.array.has_geometry:
        raise InputError(f"{name} needs the array's geometry; give a setup, or use the method auto")
    if name in METHODS:
        _check_options(name, options, _keywords(METHODS[name]))
        return partial(METHODS[name], talkers=talkers, **options)
    _check_options(name, options, ["structure", "block_size", *_keywords(SOLVERS[name])])
    check_support(name, setup, talkers)
    assert talkers is not None
    structure = structure_named(options.pop("structure", "frames"), options.pop("block_size", None))
    return partial(
        single_pass, talkers=talkers, solver=SOLVERS[name], structure=structure, **options
    )


def _keywords(function: Callable) -> list[str]:
    parameters = signature(function).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind is Parameter.KEYWORD_ONLY]


def _check_options(name: str, options: dict[str, Any], known: list[str]) -> None:
    for option in options:
        if option not in known:
            mend = f"it takes {', '.join(known)}" if known else "leave it out, or name a method"
            raise InputError(f"the method {name} has no option {option}; {mend}")
