"""The seven labs: their master notebooks, the students' copies, the checks and the grader."""

from sparseroom.course.labs.catalogue import check

__all__ = ["check"]
