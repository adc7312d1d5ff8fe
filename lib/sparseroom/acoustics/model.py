"""Everything that stands between a talker and the recording."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from sparseroom.acoustics.images import wall_hits
from sparseroom.acoustics.room import Room
from sparseroom.acoustics.transfer import transfer_functions


@dataclass(frozen=True)
class RoomModel:
    """A room, its microphones, and how they were recorded.

    Args:
        room: The walls.
        mics: The microphones' positions, ``(mics, 3)``.
        gains: Of each channel, ``(mics,)``, or one for all.
        reflections: The factors of the six walls, at x = 0, x = L, y = 0 and so on, if they differ.
    """

    room: Room
    mics: np.ndarray
    gains: np.ndarray | float = 1.0
    reflections: np.ndarray | None = None

    @property
    def wall_reflections(self) -> np.ndarray:
        """The factor by which each wall scales the pressure, ``(6,)``."""
        alike = np.full(6, max(self.room.reflection, 1e-3))
        return alike if self.reflections is None else self.reflections

    def image_gains(self, order: int) -> np.ndarray:
        """What is left of each image after its reflections.

        Args:
            order: The highest reflection order.
        """
        return np.exp(wall_hits(order) @ np.log(self.wall_reflections))

    @property
    def order(self) -> int:
        """The paper's 15 reflections, or up to 24 if a ray needs more to lose 32 dB."""
        return int(np.clip(np.round(-7.4 / np.log(max(1 - self.room.absorption, 1e-3))), 15, 24))

    def transfer(
        self, points: np.ndarray, spacing: float, bins: int, order: int | None = None
    ) -> np.ndarray:
        """The channels' transfer functions, ``(bins, mics, points)``.

        Args:
            points: The sources, ``(points, 3)``.
            spacing: From one frequency to the next, in hertz, starting at 0.
            bins: How many frequencies.
            order: Asks for a sketch, to search with: fewer echoes, more coarsely drawn.
        """
        detail = {"order": self.order} if order is None else {"order": order, "oversampling": 2}
        gains = None if self.reflections is None else self.image_gains(detail["order"])
        transfer = transfer_functions(
            self.room, points, self.mics, spacing, bins, image_gains=gains, **detail
        )
        return transfer * np.reshape(self.gains, (-1, 1)).astype(np.float32)

    def responses(self, points: np.ndarray, fs: int, *, delay: int = 0) -> np.ndarray:
        """The impulse responses, ``(mics, points, taps)``.

        Args:
            points: The sources, ``(points, 3)``.
            fs: The sample rate.
            delay: The tap of the moment of emission. An echo that falls between two taps rings
                before it arrives, and a delay keeps more of that.
        """
        longest = (self.order + 2) * max(self.room.size) / self.room.speed_of_sound
        taps = 2 * fft.next_fast_len(int(longest * fs / 2) + delay, real=True)
        transfer = self.transfer(points, fs / taps, taps // 2 + 1)
        return np.roll(fft.irfft(np.moveaxis(transfer, 0, -1)), delay, axis=-1)
