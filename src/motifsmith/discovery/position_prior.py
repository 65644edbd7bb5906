"""Where along its sequence a site tends to lie. Each motif takes one of a few profiles."""

import numpy as np

from motifsmith.kernels.placement import POSITION_BINS

# Name, peak, spread, share of sites under the peak, prior probability. Positions run from 0 to 1.
_PROFILES = (
    ("none", 0.5, 1.0, 0.0, 0.44),
    ("centre", 0.5, 0.20, 0.9, 0.12),
    ("centre", 0.5, 0.12, 0.85, 0.12),
    ("centre", 0.5, 0.07, 0.8, 0.1),
    ("centre", 0.5, 0.035, 0.75, 0.06),
    ("centre", 0.5, 0.16, 0.5, 0.04),
    ("centre", 0.5, 0.06, 0.4, 0.04),
    ("start", 0.0, 0.3, 0.8, 0.02),
    ("start", 0.0, 0.1, 0.8, 0.01),
    ("end", 1.0, 0.3, 0.8, 0.03),
    ("end", 1.0, 0.1, 0.8, 0.02),
)
PROFILE_NAMES = [profile[0] for profile in _PROFILES]
_peak, _spread, _share, _prior = np.array([profile[1:] for profile in _PROFILES]).T[:, :, None]
_bumps = np.exp(-0.5 * (((np.arange(POSITION_BINS) + 0.5) / POSITION_BINS - _peak) / _spread) ** 2)

# The last bin is for sites whose position means nothing.
LOG_DENSITIES = np.pad(np.log(1 - _share + _share * _bumps / _bumps.mean(axis=1, keepdims=True)), ((0, 0), (0, 1)))
LOG_PRIORS = np.log(_prior[:, 0])
