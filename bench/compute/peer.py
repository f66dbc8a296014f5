"""Types, scenes and row names shared by the peer libraries' benchmarks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np


@dataclass
class Peer:
    """One library's implementation of one benchmark row."""

    row: str
    run: Callable[[], Any]
    # How the library's output differs from Limen's; empty if it does not.
    remark: str = ""
    # Converts the output of `run` for comparison; not timed.
    convert_output: Callable[[Any], Any] = lambda output: output


@dataclass
class Scenes:
    u16: Any
    u8: Any
    float32: Any
    # Interleaved.
    rgb: Any
    # Bytes of 0 and 1: the 16-bit scene above its Otsu level, small squares, and the patterns that are hard to label.
    mask: Any
    blocks: Any
    hard_masks: dict[str, Any]
    # 16 bits.
    spots: Any

    def get_masks(self) -> list[tuple[str, Any]]:
        """Returns (row name suffix, mask) for each mask."""
        return [("", self.mask), *((f", {name}", mask) for name, mask in self.hard_masks.items())]

    def get_median_cases(self) -> list[tuple[str, Any, int]]:
        """Returns (row name, image, window side) for each median filter."""
        additional_cases = (
            ("u8", self.u8, (1, 2, 4, 7, 15, 50)),
            ("u16", self.u16, (4, 15, 50)),
            ("float", self.float32, (2,)),
        )
        return [(f"Median u16, {side} x {side}", self.u16, side) for side in (3, 5, 15)] + [
            (f"median radius={radius}, {kind}", image, 2 * radius + 1)
            for kind, image, radii in additional_cases
            for radius in radii
        ]

    def get_gaussian_cases(self) -> list[tuple[str, Any, int]]:
        """Returns (row name, image, sigma) for each Gaussian filter."""
        additional_cases = (("u8", self.u8, 2), ("u8", self.u8, 50), ("float", self.float32, 2))
        return [(f"Gaussian u16, sigma {sigma}", self.u16, sigma) for sigma in (2, 10)] + [
            (f"gaussian sigma={sigma}, {kind}", image, sigma) for kind, image, sigma in additional_cases
        ]

    def get_rotation_cases(self, angle: int) -> list[tuple[str, Any]]:
        """Returns (row name, image) for each rotation by `angle`."""
        return [(f"rotate angle={angle}, {kind}", image) for kind, image in (("u16", self.u16), ("u8", self.u8))]

    def get_threshold_cases(self) -> list[tuple[str, Any, int]]:
        """Returns (row name, image, lower bound) for each manual threshold."""
        return [
            (THRESHOLD, self.u16, 400),
            ("threshold low=128, u8", self.u8, 128),
            ("threshold low=600, float", self.float32, 600),
        ]


THRESHOLD = "Threshold u16"
OTSU = "Otsu and mask, u16"
LOCAL_MEAN = "Local mean u8, window 51"
TOP_HAT = "Top-hat u16, 101 x 101"
FILL = "Fill holes"
LABEL = "Label image"
MEASURE = "Label with area, centroid, box, mean"
DISTANCE = "Exact distance transform"
RECIPE = "Gaussian 2, Otsu, open 2, fill holes, measure"
SAUVOLA = {side: f"Sauvola u8, window {side}" for side in (15, 51, 201)}
OPEN = {radius: f"Open, disk of radius {radius}" for radius in (2, 10)}
GRAY, RGB, HSV, LAB = (f"{step}, u8" for step in ("gray", "rgb red_low=128", "hsv saturation_low=128", "lab l_low=50"))
FLIP, CROP = "flip, u16", "crop x=33 y=33, u16"
OPEN_SQUARE = "open radius=10 shape=square"


def get_histogram_row(image: Any) -> str:
    return f"Histogram u{8 * image.itemsize}"


def make_label_peers(scenes: Scenes, arrays: Any, measure: Any, segmentation: Any) -> Iterator[Peer]:
    """The label rows, for scikit-image with NumPy or for cuCIM with CuPy, which share their interfaces."""
    nuclei, blocks = (measure.label(mask.view(bool)).astype("i4") for mask in (scenes.mask, scenes.blocks))

    def assign_parents() -> Any:
        overlap = (blocks > 0) & (nuclei > 0)
        pairs, areas = arrays.unique(blocks[overlap].astype("i8") << 32 | nuclei[overlap], return_counts=True)
        pairs = pairs[arrays.argsort(areas)]
        parents = arrays.zeros(int(blocks.max()) + 1, "i8")
        parents[pairs >> 32] = pairs & 0xFFFFFFFF
        return blocks * (parents > 0)[blocks]

    yield Peer("import-labels", lambda: segmentation.relabel_sequential(nuclei)[0])
    yield Peer("copy-layer", nuclei.copy)
    yield Peer("subtract-layer", lambda: nuclei * (scenes.blocks == 0), "not renumbered")
    yield Peer("assign-parent", assign_parents, "not renumbered")
    for distance in (4, 30, 1000):
        for suffix, labels in (("", nuclei), (", blocks", blocks)):
            row = f"expand-labels distance={distance}{suffix}"
            yield Peer(row, partial(segmentation.expand_labels, labels, distance))


def make_rotation(shape: tuple[int, int], angle: int) -> tuple[Any, tuple[int, int]]:
    """Returns the 2 x 3 matrix from the result's (x, y) to the source's, and the result's (width, height)."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    linear = np.array([[cosine, sine], [-sine, cosine]])
    source_size = np.array(shape[::-1])
    size = source_size + 2 * np.ceil((np.abs(linear) @ source_size - source_size) / 2)
    return np.column_stack([linear, (source_size - 1) / 2 - linear @ (size - 1) / 2]), (int(size[0]), int(size[1]))


def make_disk(radius: int) -> Any:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= radius * radius).astype(np.uint8)
