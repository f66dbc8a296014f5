"""OpenCV, Doxa and scikit-image."""

import ctypes
import importlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import cell_peers
import numpy as np
import peer as rows
from peer import Peer, Scenes, make_disk


def make_opencv_peers(scenes: Scenes) -> Iterator[Peer]:
    cv2: Any = importlib.import_module("cv2")
    # Limen pools its memory, so configure malloc to retain freed blocks too: page faults would dominate otherwise.
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)
    yield from cell_peers.make_opencv_growth_peers(scenes, cv2)
    u16, u8, rgb, mask = scenes.u16, scenes.u8, scenes.rgb, scenes.mask

    def apply_otsu(image: Any) -> Any:
        return cv2.threshold(image, 0, 1, cv2.THRESH_OTSU)[1]

    def apply_gaussian(image: Any, sigma: int) -> Any:
        return cv2.GaussianBlur(image, (8 * sigma + 1,) * 2, sigma)

    def apply_local_threshold(method: int, side: int, k: float) -> Any:
        return cv2.ximgproc.niBlackThreshold(u8, 1, 0, side, k, binarizationMethod=method)

    def apply_gamma() -> Any:
        low, high, *_ = cv2.minMaxLoc(u8)
        return cv2.LUT(u8, np.rint(np.sqrt(np.maximum(np.arange(256) - low, 0) * (high - low)) + low).astype(np.uint8))

    def compute_gradient() -> Any:
        return cv2.magnitude(*(cv2.Sobel(u8, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (0, 1)))

    def compute_dog() -> Any:
        floats = u8.astype(np.float32)
        return cv2.subtract(apply_gaussian(floats, 1), apply_gaussian(floats, 4))

    def fill_holes(bits: Any) -> Any:
        outside = np.pad(bits, 1)
        cv2.floodFill(outside, None, (0, 0), 1)
        return (outside[1:-1, 1:-1] == 0).view(np.uint8) | bits

    def measure_areas(bits: Any) -> Any:
        return cv2.connectedComponentsWithStats(bits)[2][1:, cv2.CC_STAT_AREA]

    def run_recipe() -> Any:
        return measure_areas(
            fill_holes(
                cv2.morphologyEx(apply_otsu(apply_gaussian(u16, 2)).astype(np.uint8), cv2.MORPH_OPEN, make_disk(2))
            )
        )

    for row, image, low in scenes.get_threshold_cases():
        yield Peer(
            row,
            partial(cv2.threshold, image, low - 1e-4, 1, cv2.THRESH_BINARY),
            convert_output=lambda outputs: outputs[1],
        )
    for image in (u8, u16):
        bins = 256**image.itemsize
        yield Peer(rows.get_histogram_row(image), partial(cv2.calcHist, [image], [0], None, [bins], [0, bins]))
    yield Peer(rows.OTSU, lambda: apply_otsu(u16))
    yield Peer(rows.LOCAL_MEAN, lambda: cv2.adaptiveThreshold(u8, 1, cv2.ADAPTIVE_THRESH_MEAN_C, 0, 51, -4))
    for side, row in rows.SAUVOLA.items():
        yield Peer(
            row, partial(apply_local_threshold, cv2.ximgproc.BINARIZATION_SAUVOLA, side, 0.2), "rounds the level"
        )
    for row, image, sigma in scenes.get_gaussian_cases():
        yield Peer(row, partial(apply_gaussian, image, sigma))
    for row, image, side in scenes.get_median_cases():
        if side <= 5 or image is u8:
            yield Peer(row, partial(cv2.medianBlur, image, side))
    yield Peer(rows.TOP_HAT, lambda: cv2.morphologyEx(u16, cv2.MORPH_TOPHAT, np.ones((101, 101), np.uint8)))
    for radius, row in rows.OPEN.items():
        yield Peer(row, partial(cv2.morphologyEx, mask, cv2.MORPH_OPEN, make_disk(radius)))
    for row_suffix, bits in scenes.get_masks():
        yield Peer(rows.FILL + row_suffix, partial(fill_holes, bits))
        yield Peer(
            rows.LABEL + row_suffix, partial(cv2.connectedComponents, bits), convert_output=lambda outputs: outputs[1]
        )
        yield Peer(rows.MEASURE + row_suffix, partial(measure_areas, bits), "no mean")
        yield Peer(rows.DISTANCE + row_suffix, partial(cv2.distanceTransform, bits, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
    yield Peer(rows.RECIPE, run_recipe, "no mean")

    yield Peer(rows.GRAY, lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
    yield Peer(rows.RGB, lambda: cv2.inRange(rgb, (128, 0, 0), (255,) * 3))
    yield Peer(rows.HSV, lambda: cv2.inRange(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV), (0, 128, 0), (255,) * 3))
    yield Peer(
        rows.LAB, lambda: cv2.inRange(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab), (128, 0, 0), (255,) * 3), "8-bit Lab"
    )
    yield Peer("auto, u8", lambda: apply_otsu(u8))
    yield Peer("gamma, u8", apply_gamma)
    yield Peer("gradient, u8", compute_gradient)
    yield Peer("dog, u8", compute_dog)
    yield Peer("clahe, u8", partial(cv2.createCLAHE(2).apply, u8), "rounds its curves")
    yield Peer("clahe, u16", partial(cv2.createCLAHE(2).apply, u16), "65,536 bins", lambda _: None)
    yield Peer("top-hat radius=4, u8", lambda: cv2.morphologyEx(u8, cv2.MORPH_TOPHAT, np.ones((9, 9), np.uint8)))
    threshold_with_gaussian = partial(cv2.adaptiveThreshold, u8, 1, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, 0, 51, -4)
    yield Peer("local-gaussian offset=4.5, u8", threshold_with_gaussian, "cut at three sigma")
    for row, method, k in (
        ("niblack contrast=0", "NIBLACK", 0.2),
        ("wolf contrast=0", "WOLF", 0.5),
        ("nick", "NICK", -0.2),
    ):
        yield Peer(
            f"{row}, u8",
            partial(apply_local_threshold, getattr(cv2.ximgproc, f"BINARIZATION_{method}"), 51, k),
            "rounds the level",
        )
    yield Peer(rows.FLIP, partial(cv2.flip, u16, 1))
    yield Peer(rows.CROP, u16[33:, 33:].copy)
    for row, image in scenes.get_rotation_cases(90):
        yield Peer(row, partial(cv2.rotate, image, cv2.ROTATE_90_CLOCKWISE))
    for row, image in scenes.get_rotation_cases(7):
        matrix, size = rows.make_rotation(image.shape, 7)
        yield Peer(row, partial(cv2.warpAffine, image, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))
    yield Peer(rows.OPEN_SQUARE, lambda: cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((21, 21), np.uint8)))


def make_doxa_peers(scenes: Scenes) -> Iterator[Peer]:
    doxapy: Any = importlib.import_module("doxapy")
    output = np.empty_like(scenes.u8)

    def make_peer(row: str, method: str, remark: str = "", /, **parameters: float) -> Peer:
        binarization = doxapy.Binarization(getattr(doxapy.Binarization.Algorithms, method))
        binarization.initialize(scenes.u8)
        return Peer(row, partial(binarization.to_binary, output, parameters), remark, lambda _: output)

    for side, row in rows.SAUVOLA.items():
        yield make_peer(row, "SAUVOLA", window=side, k=0.2)
    yield make_peer("niblack contrast=0, u8", "NIBLACK", window=51, k=0.2)
    yield make_peer("wolf contrast=0, u8", "WOLF", window=51, k=0.5)
    yield make_peer("nick, u8", "NICK", window=51, k=-0.2)
    yield make_peer("su, u8", "SU", "no noise floor", window=17, minN=34)
    yield make_peer("isauvola range=128, u8", "ISAUVOLA", "no noise floor", window=51, k=0.2)
    yield make_peer("bernsen contrast=25, u8", "BERNSEN", window=51, threshold=255, **{"contrast-limit": 24})


def make_skimage_peers(scenes: Scenes) -> Iterator[Peer]:
    measure, segmentation = (importlib.import_module(f"skimage.{name}") for name in ("measure", "segmentation"))
    yield from rows.make_label_peers(scenes, np, measure, segmentation)
    ndimage = importlib.import_module("scipy.ndimage")
    yield from cell_peers.make_logic_peers(scenes, np, ndimage)
    yield cell_peers.make_colocalisation_peer(scenes, measure)
    yield from cell_peers.make_growth_peers(scenes, ndimage, measure, segmentation)


LIBRARIES = {"OpenCV": make_opencv_peers, "Doxa": make_doxa_peers, "skimage": make_skimage_peers}
