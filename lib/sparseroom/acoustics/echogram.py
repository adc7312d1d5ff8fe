"""The compiled loops that draw echoes on a time axis, and read such an axis back."""

import numpy as np

from sparseroom.kernels import kernel

NEAREST = 0.01  # metres: a point source would be infinitely loud at no distance


@kernel
def echogram(
    images: np.ndarray, gains: np.ndarray, mics: np.ndarray, taps_per_metre: float, taps: int
) -> np.ndarray:
    """Draw each image's arrival as a cubic B-spline on a circular time axis.

    Images ``(points, images, 3)`` and mics ``(mics, 3)`` give ``(points, mics, taps)``.
    """
    result = np.zeros((len(images), len(mics), taps), np.float32)
    for p in range(len(images)):
        for m in range(len(mics)):
            row, x, y, z = result[p, m], mics[m, 0], mics[m, 1], mics[m, 2]
            for r in range(len(gains)):
                dx, dy, dz = images[p, r, 0] - x, images[p, r, 1] - y, images[p, r, 2] - z
                distance = max(np.sqrt(dx * dx + dy * dy + dz * dz), NEAREST)
                height, arrival = gains[r] / (6 * distance), distance * taps_per_metre
                late = arrival - int(arrival)
                early = 1 - late
                last = int(arrival) + 2
                if last >= taps:
                    last %= taps
                row[last - 3] += height * early**3  # a negative index wraps round, as it should
                row[last - 2] += height * (4 - 6 * late**2 + 3 * late**3)
                row[last - 1] += height * (4 - 6 * early**2 + 3 * early**3)
                row[last] += height * late**3
    return result


@kernel
def read_at(rows: np.ndarray, arrivals: np.ndarray) -> np.ndarray:
    """The adjoint of drawing: weigh each circular row by the B-spline at each of its arrivals.

    Rows ``(rows, taps)`` and arrivals ``(rows, images)``, in taps, give ``(rows, images)``.
    """
    result = np.empty(arrivals.shape, np.float32)
    for m in range(len(rows)):
        row = rows[m]
        for r in range(arrivals.shape[1]):
            late = arrivals[m, r] - int(arrivals[m, r])
            early, last = 1 - late, (int(arrivals[m, r]) + 2) % len(row)
            result[m, r] = (
                row[last - 3] * early**3
                + row[last - 2] * (4 - 6 * late**2 + 3 * late**3)
                + row[last - 1] * (4 - 6 * early**2 + 3 * early**3)
                + row[last] * late**3
            ) / 6
    return result
