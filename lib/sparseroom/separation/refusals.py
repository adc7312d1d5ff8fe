"""Recordings that cannot be separated, each refused with its cause."""

import numpy as np

from sparseroom import limits
from sparseroom.arrays import OpenArray
from sparseroom.audio import Recording
from sparseroom.errors import InputError
from sparseroom.setup import Setup


def check_shape(recording: Recording, setup: Setup) -> None:
    """Refuse what the header alone shows to be past a limit, or at odds with the setup."""
    channels, positions = recording.channels, len(setup.mics)
    if channels > limits.MOST_CHANNELS:
        mend = "transpose it to (channels, samples)" if recording.length < channels else "use fewer"
        raise InputError(
            f"{channels} channels are past the limit of {limits.MOST_CHANNELS}; {mend}"
        )
    if recording.fuma and setup.array.ambisonics != "fuma":
        raise InputError(
            "the recording's header says that it is FuMa B-format, and the setup does not; "
            'give ambisonics = "fuma" in [array], or export a plain WAV if the header is wrong'
        )
    if channels == 1:
        raise InputError("the recording is mono; export it with one channel for each microphone")
    if positions and channels != positions:
        raise InputError(
            f"the recording has {channels} channels and the setup has {positions} positions; "
            "give one position for each channel"
        )
    if not limits.LOWEST_RATE <= recording.fs <= limits.HIGHEST_RATE:
        raise InputError(
            f"the sample rate is {recording.fs} Hz; "
            f"resample to between {limits.LOWEST_RATE} and {limits.HIGHEST_RATE} Hz"
        )
    if recording.seconds < limits.SHORTEST_SECONDS:
        raise InputError(
            f"the recording is too short, at {recording.seconds:.2f} s; "
            f"give at least {limits.SHORTEST_SECONDS:g} s"
        )
    if recording.seconds > limits.LONGEST_SECONDS:
        raise InputError(
            f"the recording is past the limit of {limits.LONGEST_SECONDS / 3600:g} hours, "
            "or its header is damaged; split it, or export it again"
        )


def find_peak(recording: Recording) -> tuple[float, float]:
    """The largest magnitude, and the share of samples stuck at it. A NaN on the way is refused."""
    peak, stuck = 0.0, 0
    for second, stretch in enumerate(recording.stretches(recording.fs)):
        for channel, sample in np.argwhere(~np.isfinite(stretch))[:1]:
            raise InputError(
                f"channel {channel + 1} has a NaN or infinite sample at "
                f"{second + sample / recording.fs:.3f} s; repair it, or export again"
            )
        magnitudes = abs(stretch[(stretch != stretch[:, :1]).any(axis=1)].astype(float))  # not DC
        if magnitudes.max(initial=0) > peak:
            peak, stuck = float(magnitudes.max()), 0
        stuck += int(np.sum((magnitudes[:, 1:] == peak) & (magnitudes[:, :-1] == peak)))
    return peak, stuck / (recording.length * recording.channels)


def check_scale(array: OpenArray) -> None:
    """Refuse an array that sounds small and is said to span metres: the unit is wrong."""
    if array.aperture > 2:
        raise InputError(
            f"the microphones are stated to span {array.aperture:.0f} m, but sound close "
            "together; give positions in metres, not centimetres"
        )
