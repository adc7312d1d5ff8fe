"""Spatial filtering on bare arrays. Spectra are ``(bins, channels, frames)``, single precision."""

from sparseroom.spatial.acg import likelihood_ratio
from sparseroom.spatial.beamformers import mvdr, superdirective, wpd
from sparseroom.spatial.cacgmm import CACGMM
from sparseroom.spatial.covariance import covariances, diffuse_whitener, relative_transfer_functions
from sparseroom.spatial.gcc_phat import gcc_phat
from sparseroom.spatial.wiener import least_squares, wiener
from sparseroom.spatial.wpe import filtered, with_past, wpe

__all__ = [
    "CACGMM",
    "covariances",
    "diffuse_whitener",
    "filtered",
    "gcc_phat",
    "least_squares",
    "likelihood_ratio",
    "mvdr",
    "relative_transfer_functions",
    "superdirective",
    "wiener",
    "with_past",
    "wpd",
    "wpe",
]
