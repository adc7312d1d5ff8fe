"""The largest jobs that are taken on. Anything beyond them is refused at once."""

FS = 16000  # the rate at which every method works
MOST_CHANNELS = 128
MOST_MICS = 12  # of an open array are used: those that lie farthest apart
MOST_TALKERS = 12
SHORTEST_SECONDS = 0.5
LONGEST_SECONDS = 2 * 3600
LOWEST_RATE = 8000
HIGHEST_RATE = 192_000
LONGEST_SIDE = 50.0  # metres, of a room or of an array
MOST_CELLS = 2500
MOST_PATHS = 4096  # cells times channels, for the solvers that hold the whole grid's dictionary
MOST_RECORDERS = 16  # files with clocks of their own; those of one array count only as channels
LARGEST_OFFSET_SECONDS = 30 * 60  # between the first file's start and another's
LARGEST_DRIFT_PPM = 500
LEAST_OVERLAP_SECONDS = 10  # of a file with the first, unless they share a clock
