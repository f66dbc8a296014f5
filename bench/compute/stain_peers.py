"""The peers of the rows of `--rows stains`."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from peer import Peer, Scenes

STAIN, MULTI_OTSU = "separate-stain, u8", "multi-otsu, u8"
SPOTS = {f"spots diameter={diameter}, u16": diameter / 8**0.5 for diameter in (6, 12)}
# The default prominence times the deviation of the scene's noise. The peers are given it; Limen estimates it.
MIN_SPOT_CONTRAST = 8 * 10
PEAKS_ONLY = "peaks only, with a given noise"


def compute_unmixing_matrix() -> Any:
    """From optical densities to haematoxylin, DAB and the residual."""
    vectors = np.array([[0.65, 0.70, 0.29], [0.27, 0.57, 0.78]])
    vectors = np.vstack([vectors, np.cross(*vectors)])
    return np.linalg.inv(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def make_density_table() -> Any:
    return -np.log10(np.maximum(np.arange(256), 1) / 255).astype(np.float32)


def compute_min_response(sigma: float) -> float:
    return float(MIN_SPOT_CONTRAST / (sigma * np.sqrt(2 * np.pi)))


def make_opencv_peers(scenes: Scenes) -> Iterator[Peer]:
    cv2: Any = importlib.import_module("cv2")
    table, weights = make_density_table(), compute_unmixing_matrix()[:, 1].reshape(1, 3).copy()

    def label_peaks(sigma: float) -> Any:
        blurred = cv2.GaussianBlur(scenes.spots.astype(np.float32), (2 * round(4 * sigma) + 1,) * 2, sigma)
        response = cv2.Laplacian(blurred, cv2.CV_32F, scale=-sigma * sigma)
        is_peak = cv2.compare(response, cv2.dilate(response, None), cv2.CMP_EQ)
        is_peak &= cv2.compare(response, compute_min_response(sigma), cv2.CMP_GT)
        return cv2.connectedComponents(is_peak)[1]

    yield Peer(STAIN, lambda: cv2.transform(cv2.LUT(scenes.rgb, table), weights))
    for row, sigma in SPOTS.items():
        yield Peer(row, partial(label_peaks, sigma), PEAKS_ONLY)


def make_scikit_peers(package: str, ndimage_name: str, arrays_name: str, scenes: Scenes) -> Iterator[Peer]:
    """For scikit-image with SciPy and NumPy, or for cuCIM with CuPy, which share their interfaces."""
    color, feature, filters = (importlib.import_module(f"{package}.{name}") for name in ("color", "feature", "filters"))
    ndimage, arrays = importlib.import_module(ndimage_name), importlib.import_module(arrays_name)
    matrix = arrays.asarray(compute_unmixing_matrix())

    def find_peaks(sigma: float) -> Any:
        response = ndimage.gaussian_laplace(scenes.spots, sigma, output=np.float32, mode="mirror") * -(sigma * sigma)
        return feature.peak_local_max(response, threshold_abs=compute_min_response(sigma))

    yield Peer(STAIN, partial(color.separate_stains, scenes.rgb, matrix), "three stains", lambda _: None)
    yield Peer(MULTI_OTSU, lambda: scenes.u8 > filters.threshold_multiotsu(scenes.u8)[-1], "no fractions")
    for row, sigma in SPOTS.items():
        yield Peer(row, partial(find_peaks, sigma), PEAKS_ONLY, lambda _: None)


def make_cupy_peers(scenes: Scenes) -> Iterator[Peer]:
    cupy: Any = importlib.import_module("cupy")
    ndimage: Any = importlib.import_module("cupyx.scipy.ndimage")
    table, weights = cupy.asarray(make_density_table()), cupy.asarray(compute_unmixing_matrix()[:, 1])

    def label_peaks(sigma: float) -> Any:
        blurred = ndimage.gaussian_filter(scenes.spots, sigma, output=cupy.float32, mode="mirror")
        response = ndimage.laplace(blurred, mode="mirror") * -(sigma * sigma)
        is_peak = (response == ndimage.maximum_filter(response, 3)) & (response > compute_min_response(sigma))
        return ndimage.label(is_peak)[0]

    yield Peer(STAIN, lambda: table[scenes.rgb] @ weights)
    for row, sigma in SPOTS.items():
        yield Peer(row, partial(label_peaks, sigma), PEAKS_ONLY)


Libraries = dict[str, Callable[[Scenes], Iterator[Peer]]]

CPU_LIBRARIES: Libraries = {
    "OpenCV": make_opencv_peers,
    "skimage": partial(make_scikit_peers, "skimage", "scipy.ndimage", "numpy"),
}
GPU_LIBRARIES: Libraries = {
    "CuPy": make_cupy_peers,
    "cuCIM": partial(make_scikit_peers, "cucim.skimage", "cupyx.scipy.ndimage", "cupy"),
}
