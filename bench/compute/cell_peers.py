"""The peers of the rows `cells`."""

import importlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from peer import Peer, Scenes


def get_growth_cases(scenes: Scenes, ndimage: Any) -> Iterator[tuple[str, Any, Any]]:
    """Yields (row name, relief, mask) for each row of grow-cells. The seeds are `scenes.mask`."""
    cells = ndimage.distance_transform_edt(scenes.mask == 0) <= 15
    for suffix, mask in (("", cells), (", giant", (scenes.hard_masks["giant"] | scenes.mask) != 0)):
        yield f"grow-cells method=distance{suffix}", scenes.u16 * 0, mask
        yield f"grow-cells method=signal{suffix}", scenes.u16.max() - scenes.u16, mask


def make_opencv_growth_peers(scenes: Scenes, cv2: Any) -> Iterator[Peer]:
    seed_count, seeds = cv2.connectedComponents(scenes.mask)

    def run_watershed(image: Any, markers: Any) -> Any:
        return cv2.watershed(image, markers.copy())

    for row, relief, mask in get_growth_cases(scenes, importlib.import_module("scipy.ndimage")):
        image = cv2.merge([cv2.normalize(relief, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)] * 3)
        # OpenCV takes no mask, so the background is one more marker.
        run = partial(run_watershed, image, np.where(mask, seeds, seed_count))
        yield Peer(row, run, "4-connected, on 8-bit differences", lambda _: None)


def make_growth_peers(scenes: Scenes, ndimage: Any, measure: Any, segmentation: Any) -> Iterator[Peer]:
    """For scikit-image, or for a release of cuCIM that has the watershed."""
    if not hasattr(segmentation, "watershed"):
        return
    seeds = measure.label(scenes.mask)
    for row, relief, mask in get_growth_cases(scenes, ndimage):
        run = partial(segmentation.watershed, relief, seeds, connectivity=2, mask=mask)
        yield Peer(row, run, "a diagonal step counts as 1")


def make_logic_peers(scenes: Scenes, arrays: Any, ndimage: Any) -> Iterator[Peer]:
    """Mask logic and colocalisation as array expressions, for NumPy with SciPy or for CuPy."""
    own_mask, other_mask = scenes.mask.view(bool), scenes.blocks.view(bool)
    own_labels, own_count = ndimage.label(own_mask, arrays.ones((3, 3)))
    other_labels = (ndimage.label(other_mask)[0] + own_count) * other_mask
    other_channel = scenes.u8.astype("u2")

    def unite_labels() -> Any:
        return arrays.where(own_mask, own_labels, other_labels)

    def colocalise_planes() -> Any:
        return (
            arrays.corrcoef(scenes.u16.ravel(), other_channel.ravel()),
            (scenes.u16 * other_mask).sum() / scenes.u16.sum(),
            (other_channel * own_mask).sum() / other_channel.sum(),
            arrays.count_nonzero(own_mask & other_mask) / arrays.count_nonzero(own_mask),
        )

    remark = "not renumbered; overlapping objects are not joined"
    yield Peer("intersect-layer", lambda: own_labels * other_mask, "not renumbered")
    yield Peer("add-layer", unite_labels, remark, lambda _: None)
    yield Peer("xor-layer", lambda: unite_labels() * (own_mask ^ other_mask), remark, lambda _: None)
    yield Peer("colocalise", colocalise_planes, "the plane only, no objects", lambda _: None)


def make_colocalisation_peer(scenes: Scenes, measure: Any) -> Peer:
    """For scikit-image or cuCIM."""
    own_mask, other_mask, other_channel = scenes.mask.view(bool), scenes.blocks.view(bool), scenes.u8.astype("u2")

    def colocalise_planes() -> Any:
        return (
            measure.pearson_corr_coeff(scenes.u16, other_channel),
            measure.manders_coloc_coeff(scenes.u16, other_mask),
            measure.manders_coloc_coeff(other_channel, own_mask),
            measure.intersection_coeff(own_mask, other_mask),
        )

    return Peer("colocalise", colocalise_planes, "the plane only, no objects", lambda _: None)
