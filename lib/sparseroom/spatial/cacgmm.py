"""Share time-frequency points among sources, by the direction of each point's vector."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom.geometry import unit
from sparseroom.hermitian import Cholesky
from sparseroom.kernels import kernel
from sparseroom.spatial.covariance import TINY, covariances, loaded, quadratic_forms

LEAST_DENSITY = 1e-13  # of the likeliest class's
LEAST_WEIGHT = 1e-3  # no class is ever ruled out of a frame


@dataclass(frozen=True, eq=False)
class CACGMM:
    """The complex angular central Gaussian mixture model (Ito, Araki and Nakatani, 2016).

    A normalised observation vector x̃ has the density ``Σₙ π[n, t] / (det Cₙ (x̃ᴴCₙ⁻¹x̃)ᴹ)``.
    A class has a full-rank matrix C in each bin, which learns a talker's reflections along with
    the direct wave, so there may be more talkers than microphones. The weights π change from frame
    to frame but are shared by all bins, which ties each class to one voice across the spectrum.

    Args:
        covariances: The spatial covariance matrices C, ``(bins, classes, M, M)``.

    >>> rng = np.random.default_rng(0)
    >>> who = np.arange(200) % 2  # two sources take turns
    >>> x = np.array([[1, 1], [1, -1]])[:, who] + 0.1 * rng.standard_normal((1, 2, 200))
    >>> guess = 0.4 + 0.2 * np.eye(2, dtype=np.float32)[None, :, who]
    >>> model, posteriors = CACGMM.fit(x.astype(np.complex64), guess)
    >>> bool(np.all(posteriors[0].argmax(axis=0) == who))
    True
    """

    covariances: np.ndarray

    @classmethod
    def fit(
        cls, spectra: np.ndarray, posteriors: np.ndarray, *, iterations: int = 5
    ) -> tuple[Self, np.ndarray]:
        """Expectation-maximisation, with ``C ∝ Σₜ q x̃ x̃ᴴ / x̃ᴴC⁻¹x̃``.

        Args:
            spectra: ``(bins, M, frames)``, single precision.
            posteriors: A first guess at q, ``(bins, classes, frames)``.
            iterations: Updates of C.

        Returns:
            The model, and the posteriors ``(bins, classes, frames)`` that it gives.
        """
        points, forms = unit(spectra, axis=1), np.ones_like(posteriors)
        for _ in range(iterations):
            model = cls._of(covariances(points, posteriors / forms))
            densities, forms = model.evaluate(points)
            posteriors = mixture_posteriors(densities, posteriors.mean(axis=0), rounds=1)
        return model, posteriors

    def adapted(self, spectra: np.ndarray, weights: np.ndarray, prior: float) -> Self:
        """One step of maximum a posteriori adaptation to other spectra.

        Args:
            spectra: ``(bins, M, frames)``, single precision.
            weights: Their posteriors over their forms, q / xᴴC⁻¹x, ``(bins, classes, frames)``.
            prior: The frames that the present matrices count for.
        """
        sums = spectra[0].size * covariances(spectra, weights)
        return self._of(sums + prior * self.covariances)

    @classmethod
    def _of(cls, sums: np.ndarray) -> Self:
        C = loaded(sums, 1e-4)
        return cls(C / np.trace(C, axis1=2, axis2=3).real[..., None, None])

    def predict(self, spectra: np.ndarray) -> np.ndarray:
        """The masks of any spectra. Only the weights π are fitted afresh.

        Args:
            spectra: ``(bins, M, frames)``, single precision.

        Returns:
            The posteriors q, ``(bins, classes, frames)``.
        """
        densities = self.densities(spectra)
        return mixture_posteriors(densities, np.ones_like(densities[0]), rounds=4)

    def densities(self, spectra: np.ndarray) -> np.ndarray:
        """Each class's density, up to a factor for each point.

        Args:
            spectra: ``(bins, M, frames)``, single precision.

        Returns:
            ``(bins, classes, frames)``.
        """
        return self.evaluate(spectra)[0]  # a vector's length is such a factor

    def evaluate(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each class's density, up to a factor for each point; and xᴴC⁻¹x.

        Args:
            points: ``(bins, M, frames)``, single precision.
        """
        packed = (self.covariances.real + self.covariances.imag).astype(np.float32)
        factors = Cholesky.of(packed.transpose(2, 3, 0, 1), 0)
        forms = quadratic_forms(points, factors.inverse().transpose(2, 3, 0, 1))
        scales = np.exp(factors.log_determinant() / points.shape[1])
        return _from_forms(forms, scales, points.shape[1]), forms


def mixture_posteriors(densities: np.ndarray, weights: np.ndarray, rounds: int) -> np.ndarray:
    """Posteriors q ∝ π p of shape ``(bins, classes, frames)``, refitting π[n, t] between rounds."""
    for _ in range(rounds - 1):  # the mean of q, without forming it
        priors = weights + LEAST_WEIGHT
        evidence = np.einsum("fkt,kt->ft", densities, priors)
        weights = priors * np.einsum("fkt,ft->kt", densities, 1 / evidence) / len(densities)
    q = densities * (weights + LEAST_WEIGHT)
    q /= q.sum(axis=1, keepdims=True)
    return q


@kernel
def _from_forms(forms: np.ndarray, scales: np.ndarray, channels: int) -> np.ndarray:
    """``(scale · form)⁻ᴹ``, over that of the likeliest class, with ``scaleᴹ = det C``.

    Forms of zero are raised in place, since the caller goes on to divide by them.
    """
    densities, (bins, classes, frames) = np.empty_like(forms), forms.shape
    least, base, tiny = np.empty(frames, np.float32), np.empty(frames, np.float32), np.float32(TINY)
    for f in range(bins):
        least[:] = np.finfo(np.float32).max
        for k in range(classes):
            for t in range(frames):
                forms[f, k, t] = max(forms[f, k, t], tiny)
                least[t] = min(least[t], scales[f, k] * forms[f, k, t])
        for k in range(classes):
            density = densities[f, k]
            for t in range(frames):
                density[t] = base[t] = least[t] / (scales[f, k] * forms[f, k, t])
            for _ in range(channels - 1):
                for t in range(frames):
                    density[t] = max(density[t] * base[t], np.float32(LEAST_DENSITY))
    return densities
