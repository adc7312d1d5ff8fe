"""Separate on a rigid sphere or with Ambisonics, where there is no room to speak of."""
