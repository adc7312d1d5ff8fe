"""A form that separates a reader's own recordings, as the command does."""

from sparseroom.course.upload.form import upload_form

__all__ = ["upload_form"]
