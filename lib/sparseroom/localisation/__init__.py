"""From evidence over time and direction to talkers."""
