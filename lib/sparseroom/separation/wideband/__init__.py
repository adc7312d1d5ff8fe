"""Recover dry voices in a room that the image model describes."""
