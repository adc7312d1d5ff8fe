"""Everything that a result may have to tell its user, worded in one place.

A warning means that the result may be wrong, and says why and what to do. Other notes are
information. Channels are given here counting from 0, and worded counting from 1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sparseroom.audio import Recorder

HAND_STARTED = 20  # seconds; less sound than this is left out whenever phones are started by hand
MOST_TIMES = 12  # stretches that one note lists


@dataclass(frozen=True)
class Note:
    """One sentence, with no capital and no full stop, and whether it is a warning."""

    text: str
    warns: bool = True


SILENT = Note("the recording is silent; check that the right input was recorded")
NOBODY = Note("no talker was heard; if somebody does speak, check the setup, or give --talkers")
CLIPPED = Note("the recording is clipped, which blurs the voices; record with less gain")
TOO_LARGE = Note(
    "the microphones sound much closer together than their positions say, so any direction is "
    "wrong; check the positions' scale, and that their unit is the metre"
)
MISFIT = Note(
    "the setup fits the recording badly, so the talkers were separated without it, and have no "
    "directions; check the positions, their unit and their order"
)
UNSYNCHRONISED = Note(
    "recorders with clocks of their own keep no exact delays, so the positions were not used, and "
    "the talkers have no directions; leave them out, or use one recorder"
)
LINE = Note(
    "the microphones lie on a line, which tells only a talker's angle to that line; "
    "each direction given is one of a cone of mirror images that fit equally well",
    warns=False,
)
PLANE = Note(
    "the microphones lie in a plane, which cannot tell a talker from the mirror image on its "
    "other side; each direction given is one of the two that fit",
    warns=False,
)
UNPLACED = Note(
    "these microphones' delays do not fix every talker's position, and a direction without one is "
    "rough; more microphones, [search] height or [room] would help",
    warns=False,
)
ROOM_UNUSED = Note(
    "the echoes do not match [room] for every talker, so only the direct sound was used; that is "
    "usual in a cluttered room, but a wrong size has the same effect",
    warns=False,
)


def truncated(seconds: float, files: Sequence[str]) -> Note:
    if files:
        return Note(f"{_quoted(files)} is truncated, and was used up to there; copy it again")
    return Note(f"the file is truncated, and its first {seconds:.1f} s were used; copy it again")


def drifted(recorder: Recorder) -> Note:
    return Note(
        f"the clock of {recorder.name} differs from the others' by {recorder.drift_ppm:+.1f} ppm "
        f"and {recorder.offset:+.3f} s, which was corrected; give the recorders' own files instead"
    )


def outside(recorder: Recorder) -> Note:
    return Note(
        f"{recorder.left_out:.1f} s of '{recorder.name}' lie before or after the first file, and "
        "were left out; give first the file that ran longest",
        warns=recorder.left_out > HAND_STARTED,
    )


def jumped(recorder: Recorder) -> Note:
    times = ", ".join(_clock(time) for time, _ in recorder.jumps[:MOST_TIMES])
    return Note(
        f"'{recorder.name}' lost or gained samples at {times}, which was mended, but the voices "
        "may be mixed for a few seconds there; close other apps while recording"
    )


def alone(stretches: Sequence[tuple[float, float]]) -> Note:
    return Note(
        f"only one channel was running at {_times(stretches)}, so what is said then is in "
        "rest.wav; start all the recorders before anybody speaks, and stop them after"
    )


def dead(channel: int) -> str:
    return f"channel {channel + 1} is dead"


def noisy(channel: int) -> str:
    return f"channel {channel + 1} holds only noise"


def copied(channel: int, original: int) -> str:
    return f"channel {channel + 1} is a copy of channel {original + 1}"


def left_out(cause: str) -> Note:
    return Note(f"{cause}, and was left out; check its cable and the export")


def inverted(channel: int) -> Note:
    return Note(f"channel {channel + 1} has inverted polarity, and was flipped; check its wiring")


def swapped(pairs: Iterable[Sequence[int]], mended: bool) -> Note:
    named = ", or ".join(f"{first + 1} and {second + 1}" for first, second in pairs)
    outcome = "they were exchanged" if mended else "the directions may be wrong"
    return Note(
        f"channels {named} seem swapped, so {outcome}; "
        "put the positions, or --channels, in the right order"
    )


def rotated(orders: Iterable[Iterable[int]], mended: bool) -> Note:
    named = " or ".join(f"--channels {','.join(str(m + 1) for m in order)}" for order in orders)
    if mended:
        return Note(f"the channels are in the wrong order, rotated; {named} fits, and was used")
    return Note(f"the channels seem rotated, so the directions may be wrong; try {named}")


def not_a_format() -> Note:
    return Note(
        "the channels' levels are not those of A-format, so the directions may be wrong; if the "
        'recorder wrote B-format, give ambisonics = "ambix" or "fuma", and no device'
    )


def other_convention(stated: str, fitting: Sequence[str]) -> Note:
    named = " or ".join(f'"{name}"' for name in fitting)
    return Note(
        f'the channels\' levels are not those of "{stated}", so the directions may be wrong; '
        f"they fit ambisonics = {named}"
    )


def poor_fit(fit: float, located: bool) -> Note:
    check = "check the positions, their unit and their order, or " if located else ""
    return Note(
        f"the fit is poor ({fit:.2f}), so talkers may be misplaced or missing; "
        f"{check}record closer to the talkers"
    )


def room_too_rough(talkers: int, channels: int) -> Note:
    return Note(
        f"{talkers} talkers on {channels} microphones need a [room] whose echoes fit, and these "
        "do not, so voices may be rough or missing; check the positions and the size"
    )


def room_mirror(axis: str, middle: float) -> Note:
    plane = f"{axis} = {middle:g} m"
    return Note(f"the array cannot tell a talker from its mirror image in the plane {plane}", False)


def not_speech(count: int) -> Note:
    sources = "one source that is" if count == 1 else f"{count} sources that are"
    return Note(f"the sound of {sources} not a talker was cancelled, and is in the rest", False)


def joined(talker: int, seats: int) -> Note:
    return Note(
        f"talker {talker + 1} was heard in {seats} places, never at once, which were joined to "
        "keep to --talkers; if those are different people, raise it or leave it out"
    )


def walker(count: int) -> Note:
    return Note(
        f"{count} of the talkers lie in a row of close places, and may be one person who walks; "
        "to follow a walker, use an array under 0.5 m across, and give its geometry"
    )


def too_many(heard: int, asked: int) -> Note:
    return Note(
        f"{heard} talkers were heard, and only the loudest {asked} kept; a radio or a "
        "television counts as one, so raise --talkers or leave it out"
    )


def too_few(heard: int, asked: int, kept: int) -> Note:
    copies = f", and there is no distinct voice for {asked - kept}" if kept < asked else ""
    doubt = "; a file may hold only noise or an echo" if kept > heard else ""
    some = f"only {heard}" if heard else "none"
    return Note(
        f"{some} of the {asked} talkers stand out{copies}{doubt}; check the count, and "
        "whether two talkers lie in one direction from the array"
    )


def speech_left(stretches: Sequence[tuple[float, float]]) -> Note:
    return Note(
        f"somebody who has no file speaks at {_times(stretches)}; listen to rest.wav, and give "
        "--talkers a higher number if that voice is wanted"
    )


def _times(stretches: Sequence[tuple[float, float]]) -> str:
    times = ", ".join(
        f"{_clock(start)} to {_clock(stop + 1)}" for start, stop in stretches[:MOST_TIMES]
    )
    more = f" and {len(stretches) - MOST_TIMES} more times" if len(stretches) > MOST_TIMES else ""
    return times + more


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
