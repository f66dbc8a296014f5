"""CUB, CuPy, cuCIM and CV-CUDA. The scenes are CuPy's arrays, and all work is on the default stream."""

import ctypes
import importlib
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import cell_peers
import peer as rows
from npp_peers import make_npp_peers
from peer import Peer, Scenes, make_disk

EIGHT_CONNECTED = [[1] * 3] * 3


def make_cub_peers(scenes: Scenes) -> Iterator[Peer]:
    cupy: Any = importlib.import_module("cupy")
    library = ctypes.CDLL(os.environ["LIMEN_CUB_PEER"])

    def make_histogram_peer(image: Any) -> Peer:
        counts, scratch_size = cupy.empty(256**image.itemsize, "i4"), ctypes.c_size_t()
        pixels, output = ctypes.c_void_p(image.data.ptr), ctypes.c_void_p(counts.data.ptr)
        arguments = (ctypes.byref(scratch_size), pixels, image.itemsize, ctypes.c_int64(image.size), output)
        library.compute_cub_histogram(None, *arguments)
        scratch = cupy.empty(scratch_size.value, "u1")
        return Peer(
            rows.get_histogram_row(image),
            lambda: library.compute_cub_histogram(ctypes.c_void_p(scratch.data.ptr), *arguments),
            "stays on the device",
            lambda _: counts,
        )

    yield from map(make_histogram_peer, (scenes.u8, scenes.u16))


def make_cupy_peers(scenes: Scenes) -> Iterator[Peer]:
    cupy: Any = importlib.import_module("cupy")
    ndimage: Any = importlib.import_module("cupyx.scipy.ndimage")
    yield from cell_peers.make_logic_peers(scenes, cupy, ndimage)
    u8, mask = scenes.u8, scenes.mask.view(bool)
    for row, image, low in scenes.get_threshold_cases():
        yield Peer(row, partial(cupy.greater_equal, image, low))
    yield Peer(rows.LOCAL_MEAN, lambda: u8 > ndimage.uniform_filter(u8, 51, output=cupy.float32, mode="mirror") + 4.5)
    for radius, row in rows.OPEN.items():
        yield Peer(row, partial(ndimage.binary_opening, mask, cupy.asarray(make_disk(radius))))
    yield Peer(rows.OPEN_SQUARE, lambda: ndimage.grey_opening(scenes.mask, 21))
    yield Peer(rows.FLIP, scenes.u16[:, ::-1].copy)
    yield Peer(rows.CROP, scenes.u16[33:, 33:].copy)
    for row, image in scenes.get_rotation_cases(90):
        yield Peer(row, cupy.rot90(image, -1).copy)
    for row, image in scenes.get_rotation_cases(7):
        matrix, size = rows.make_rotation(image.shape, 7)
        # SciPy's axes are (y, x).
        yx_matrix = cupy.asarray(matrix[::-1, [1, 0, 2]])
        yield Peer(row, partial(ndimage.affine_transform, image, yx_matrix, output_shape=size[::-1], order=1))
    yield Peer("top-hat radius=4, u8", lambda: ndimage.white_tophat(u8, 9))
    for row_suffix, bits in scenes.get_masks():
        yield Peer(rows.FILL + row_suffix, partial(ndimage.binary_fill_holes, bits.view(bool)))
        yield Peer(
            rows.LABEL + row_suffix,
            partial(ndimage.label, bits, EIGHT_CONNECTED),
            convert_output=lambda outputs: outputs[0],
        )


def make_cucim_peers(scenes: Scenes) -> Iterator[Peer]:
    cupy: Any = importlib.import_module("cupy")
    ndimage: Any = importlib.import_module("cupyx.scipy.ndimage")
    color, exposure, filters, measure, morphology = (
        importlib.import_module(f"cucim.skimage.{name}")
        for name in ("color", "exposure", "filters", "measure", "morphology")
    )
    distance_transform = importlib.import_module("cucim.core.operations.morphology").distance_transform_edt
    u16, u8, mask = scenes.u16, scenes.u8, scenes.mask.view(bool)
    disks = {radius: cupy.asarray(make_disk(radius)) for radius in rows.OPEN}

    def apply_gaussian(image: Any, sigma: float) -> Any:
        return filters.gaussian(image, sigma=sigma, mode="mirror", preserve_range=True)

    def apply_otsu(image: Any) -> Any:
        return image > filters.threshold_otsu(image)

    def apply_sauvola(side: int) -> Any:
        return u8 > filters.threshold_sauvola(u8, side, 0.2, 128)

    def measure_areas(bits: Any) -> Any:
        return measure.regionprops_table(measure.label(bits), u16, ("area", "centroid", "bbox", "intensity_mean"))[
            "area"
        ]

    def run_recipe() -> Any:
        smooth = cupy.rint(apply_gaussian(u16, 2)).astype("u2")
        return measure_areas(ndimage.binary_fill_holes(morphology.opening(apply_otsu(smooth), disks[2])))

    yield Peer(rows.OTSU, lambda: apply_otsu(u16))
    for side, row in rows.SAUVOLA.items():
        yield Peer(row, partial(apply_sauvola, side))
    for row, image, sigma in scenes.get_gaussian_cases():
        yield Peer(row, partial(apply_gaussian, image, sigma), "float")
    for row, image, side in scenes.get_median_cases():
        # Larger windows take minutes on 16-bit and float images.
        if side <= 15 or image is u8:
            yield Peer(row, partial(filters.median, image, cupy.ones((side, side), bool)))
    for radius, row in rows.OPEN.items():
        yield Peer(row, partial(morphology.opening, mask, disks[radius]))
    for row_suffix, bits in scenes.get_masks():
        yield Peer(rows.LABEL + row_suffix, partial(measure.label, bits.view(bool)))
        yield Peer(rows.MEASURE + row_suffix, partial(measure_areas, bits.view(bool)))
        yield Peer(rows.DISTANCE + row_suffix, partial(distance_transform, bits.view(bool)))
    yield Peer(rows.RECIPE, run_recipe)

    yield Peer(rows.GRAY, lambda: color.rgb2gray(scenes.rgb), "other weights; float", lambda _: None)
    yield Peer(rows.RGB, lambda: scenes.rgb[..., 0] >= 128, "one channel")
    yield Peer(rows.HSV, lambda: color.rgb2hsv(scenes.rgb)[..., 1] >= 0.5, "float")
    yield Peer(rows.LAB, lambda: color.rgb2lab(scenes.rgb)[..., 0] >= 49.995)
    yield Peer("auto, u8", lambda: apply_otsu(u8))
    yield Peer("gamma, u8", lambda: exposure.adjust_gamma(u8, 0.5), "over the type's range", lambda _: None)
    yield Peer("gradient, u8", lambda: filters.sobel(u8), convert_output=lambda length: length * 255 / 2**0.5)
    yield Peer("dog, u8", lambda: apply_gaussian(u8, 1) - apply_gaussian(u8, 4))
    for row, image in (("clahe, u8", u8), ("clahe, u16", u16)):
        yield Peer(row, partial(exposure.equalize_adapthist, image), "float", lambda _: None)
    yield Peer("local-gaussian offset=4.5, u8", lambda: u8 > apply_gaussian(u8, 25 / 3) + 4.5)
    yield Peer("niblack contrast=0, u8", lambda: u8 > filters.threshold_niblack(u8, 51, -0.2))
    segmentation = importlib.import_module("cucim.skimage.segmentation")
    yield from rows.make_label_peers(scenes, cupy, measure, segmentation)
    yield cell_peers.make_colocalisation_peer(scenes, measure)
    yield from cell_peers.make_growth_peers(scenes, ndimage, measure, segmentation)


def make_cv_cuda_peers(scenes: Scenes) -> Iterator[Peer]:
    cupy: Any = importlib.import_module("cupy")
    cvcuda: Any = importlib.import_module("cvcuda")

    def convert_to_tensor(image: Any) -> Any:
        return cvcuda.as_tensor(image.reshape(1, *image.shape[:2], -1), "NHWC")

    u16, u8 = convert_to_tensor(scenes.u16), convert_to_tensor(scenes.u8)
    level, one = (cvcuda.as_tensor(cupy.full(1, value, "f8"), "N") for value in (399, 1))
    binary = cvcuda.ThresholdType.BINARY

    def make_peer(row: str, operation: Any, *arguments: Any, remark: str = "", **options: Any) -> Peer:
        return Peer(row, partial(operation, *arguments, **options), remark, lambda output: cupy.asarray(output.cuda()))

    yield make_peer(rows.THRESHOLD, cvcuda.threshold, u16, level, one, binary)
    yield make_peer(rows.get_histogram_row(scenes.u8), cvcuda.histogram, u8, remark="stays on the device")
    yield make_peer(
        rows.LOCAL_MEAN, cvcuda.adaptivethreshold, u8, 1, cvcuda.AdaptiveThresholdType.MEAN_C, binary, 51, -4
    )
    for row, image, sigma in scenes.get_gaussian_cases():
        yield make_peer(
            row,
            cvcuda.gaussian,
            convert_to_tensor(image),
            (8 * sigma + 1,) * 2,
            (sigma, sigma),
            cvcuda.Border.REFLECT101,
        )
    for row, image, side in scenes.get_median_cases():
        if side <= 15:
            yield make_peer(row, cvcuda.median_blur, convert_to_tensor(image), (side, side))
    yield make_peer(rows.FLIP, cvcuda.flip, u16, 1)
    for row, image in scenes.get_rotation_cases(7):
        matrix, (width, height) = rows.make_rotation(image.shape, 7)
        yield make_peer(
            row,
            cvcuda.warp_affine_into,
            convert_to_tensor(cupy.empty((height, width), image.dtype)),
            convert_to_tensor(image),
            matrix,
            cvcuda.Interp.LINEAR | cvcuda.Interp.WARP_INVERSE_MAP,
            border_mode=cvcuda.Border.CONSTANT,
            border_value=[0],
        )
    background = cvcuda.as_tensor(cupy.zeros(1, "u1"), "N")
    for row_suffix, bits in scenes.get_masks():
        label = partial(cvcuda.label, convert_to_tensor(bits), bg_label=background)
        yield Peer(rows.LABEL + row_suffix, label, "4-connected, not numbered", lambda _: None)
    label_with_statistics = partial(
        cvcuda.label,
        convert_to_tensor(scenes.mask),
        bg_label=background,
        count=True,
        stats=True,
        max_labels=scenes.mask.size // 500,
    )
    yield Peer(rows.MEASURE, label_with_statistics, "4-connected; area and box", lambda _: None)


LIBRARIES = {
    "NPP": make_npp_peers,
    "CUB": make_cub_peers,
    "CuPy": make_cupy_peers,
    "cuCIM": make_cucim_peers,
    "CV-CUDA": make_cv_cuda_peers,
}
