"""Locate talkers by their echoes, in a room that the image model describes, and fit that room."""
