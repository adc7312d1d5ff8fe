"""Find and separate talkers with microphone arrays and sparse recovery."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sparseroom.errors import InputError

if TYPE_CHECKING:
    from sparseroom.recorders import read
    from sparseroom.separation.api import separate
    from sparseroom.separation.plan import Talker
    from sparseroom.separation.result import Result
    from sparseroom.setup import Setup

__all__ = ["InputError", "Result", "Setup", "Talker", "read", "separate"]

_HOMES = {
    "read": "recorders",
    "separate": "separation.api",
    "Talker": "separation.plan",
    "Result": "separation.result",
    "Setup": "setup",
}


def __getattr__(name: str) -> Any:
    """Load the numerical code on first use, so that ``sparseroom --help`` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'sparseroom' has no attribute '{name}'")
    return getattr(import_module(f"sparseroom.{_HOMES[name]}"), name)
