"""Recordings that cannot be separated, each refused with its cause."""

import numpy as np

from sparseroom import limits
from sparseroom.arrays import OpenArray
from sparseroom.audio import Recording
from sparseroom.errors import InputError
from sparseroom.setup import Setup
from sparseroom.setup.devices import device_named, devices
from sparseroom.setup.tables import ArrayTable


def check_shape(recording: Recording, setup: Setup) -> None:
    """Refuse what the header alone shows to be past a limit, or at odds with the setup."""
    channels = recording.channels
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
        raise InputError(
            "the recording is mono; export it with one channel for each microphone, "
            "or give the other recorders' files too"
        )
    _check_count(channels, setup.array)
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


def _check_count(channels: int, array: ArrayTable) -> None:
    """Refuse a recording in which the microphones cannot be found."""
    has = f"the recording has {channels} channels"
    if array.channels:
        if (last := max(array.channels)) > channels:
            raise InputError(f"{has}, and so no channel {last}; list channels from 1 to {channels}")
        return
    if not array.count or channels == array.count:
        return
    if array.device:
        device = device_named(array.device)
        if channels == device.recorded:
            return
        cause = f"{device.name} records {device.recorded}"
    else:
        cause = "A-format has 4" if array.ambisonics else f"the setup has {array.count} positions"
    if channels < array.count:
        mend = "check the device's name" if array.device else "correct the setup"
        raise InputError(f"{has} and {cause}; export a channel for each microphone, or {mend}")
    alike = [d.name for d in devices() if (d.recorded, len(d.channels)) == (channels, array.count)]
    named = f", as in --device {alike[0]}" if alike else " with --device"
    raise InputError(
        f"{has} and {cause}; say which {array.count} are the microphones with --channels, "
        f"or name the right device{named}"
    )


def check_finite(stretch: np.ndarray, start: int, fs: int, rows: np.ndarray | None = None) -> None:
    """Refuse a NaN in a stretch that begins at sample ``start``, and holds these channels."""
    for row, sample in np.argwhere(~np.isfinite(stretch))[:1]:
        raise InputError(
            f"channel {(row if rows is None else rows[row]) + 1} has a NaN or infinite sample at "
            f"{(start + sample) / fs:.3f} s; repair it, or export again"
        )


def find_peak(recording: Recording) -> tuple[float, float]:
    """The largest magnitude, and the share of samples stuck at it. A NaN on the way is refused."""
    peak, stuck = 0.0, 0
    for second, stretch in enumerate(recording.stretches(recording.fs)):
        check_finite(stretch, second * recording.fs, recording.fs)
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
