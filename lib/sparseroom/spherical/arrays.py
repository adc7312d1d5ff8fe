"""The two kinds of spherical array behind one name."""

from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.rigid import RigidSphere

SphericalArray = RigidSphere | Ambisonics
