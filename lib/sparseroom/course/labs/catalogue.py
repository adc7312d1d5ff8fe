"""The labs by name, and the check that a student calls from a notebook."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sparseroom.course.labs.calls import call
from sparseroom.course.labs.checks import arrays, bayesian, greedy, images, lasso, phones, sphere
from sparseroom.errors import InputError

LABS = {
    "1_images": images.TASKS,
    "2_greedy": greedy.TASKS,
    "3_lasso": lasso.TASKS,
    "4_bayesian": bayesian.TASKS,
    "5_sphere": sphere.TASKS,
    "6_contest": arrays.TASKS,
    "7_phones": phones.TASKS,
}
TASKS = {task.name: task for tasks in LABS.values() for task in tasks}


def lab_named(name: str) -> str:
    """A lab's full name, given that, its number or its word."""
    for lab in LABS:
        if name in (lab, *lab.split("_")):
            return lab
    raise InputError(f"there is no lab {name!r}; choose from {', '.join(LABS)}")


def check(function: Callable) -> None:
    """Try one of a lab's functions on fresh random inputs, and print its marks and a hint."""
    task = TASKS.get(getattr(function, "__name__", ""))
    if task is None:
        raise InputError("that is no lab's task; pass the function itself, under its given name")
    print(task.judge(partial(call, function), np.random.default_rng()))
