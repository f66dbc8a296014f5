"""NVIDIA's NPP, called through its C interface on CuPy's arrays."""

import ctypes
import importlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import peer as rows
from peer import Peer, Scenes

GREATER_OR_EQUAL = 3
REPLICATE = 2


class Pair(ctypes.Structure):
    """NppiSize or NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class Context(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_bytes", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


class Npp:
    def __init__(self, image: Any) -> None:
        self.cupy: Any = importlib.import_module("cupy")
        load = importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib
        self.libraries = [ctypes.CDLL(load(f"npp{part}").abs_path) for part in ("itc", "ist", "if", "icc")]
        device_attributes = self.cupy.cuda.Device().attributes
        limits = ("MultiProcessorCount", "MaxThreadsPerMultiProcessor", "MaxThreadsPerBlock", "MaxSharedMemoryPerBlock")
        capability = divmod(int(self.cupy.cuda.Device().compute_capability), 10)
        self.context = Context(None, 0, *(device_attributes[limit] for limit in limits), *capability)
        self.size = Pair(*image.shape[::-1])

    def call_function(self, name: str, *arguments: Any) -> None:
        """Passes an image as its pointer and row stride, and any other array as its pointer."""
        c_arguments = []
        for argument in arguments:
            is_array = isinstance(argument, self.cupy.ndarray)
            c_arguments += [ctypes.c_void_p(argument.data.ptr), *argument.strides[:-1]] if is_array else [argument]
        function = next(
            getattr(library, f"nppi{name}") for library in self.libraries if hasattr(library, f"nppi{name}")
        )
        if status := function(*c_arguments, *([self.context] if name.endswith("_Ctx") else [])):
            raise RuntimeError(f"nppi{name} returned status {status}")

    def make_peer(self, row: str, output: Any, name: str, *arguments: Any, remark: str = "") -> Peer:
        return Peer(row, partial(self.call_function, name, *arguments), remark, lambda _: output)

    def allocate_scratch(self, name: str, *arguments: Any) -> Any:
        scratch_size = ctypes.c_size_t()
        self.call_function(name, *arguments, ctypes.byref(scratch_size))
        return self.cupy.empty(scratch_size.value, "u1")


def make_npp_peers(scenes: Scenes) -> Iterator[Peer]:
    u16, u8 = scenes.u16, scenes.u8
    api = Npp(u16)
    cupy, size, origin = api.cupy, api.size, Pair(0, 0)
    bits, gray, intermediate = cupy.empty_like(u8), cupy.zeros_like(u16), cupy.empty_like(u16)
    compare = api.make_peer(rows.THRESHOLD, bits, "CompareC_16u_C1R_Ctx", u16, 400, bits, size, GREATER_OR_EQUAL)
    yield compare

    for image in (u8, u16):
        bins, suffix = 256**image.itemsize, f"{8 * image.itemsize}u_C1R_Ctx"
        counts = cupy.empty(bins, "i4")
        scratch = api.allocate_scratch(f"HistogramEvenGetBufferSize_{suffix}", size, bins + 1)
        arguments = (image, size, counts, bins + 1, 0, bins, scratch)
        count = api.make_peer(
            rows.get_histogram_row(image), counts, f"HistogramEven_{suffix}", *arguments, remark="stays on the device"
        )
        yield count
    yield Peer(rows.OTSU, lambda: (count.run(), compare.run()), "histogram and compare alone", lambda _: None)

    box_arguments = (u8, size, origin, bits, size, Pair(51, 51), Pair(25, 25), REPLICATE)
    yield api.make_peer(rows.LOCAL_MEAN, None, "FilterBoxBorder_8u_C1R_Ctx", *box_arguments, remark="box filter alone")

    def get_type_suffix(image: Any) -> str:
        return f"{8 * image.itemsize}{image.dtype.kind}_C1R_Ctx"

    for row, image, side in scenes.get_median_cases():
        # Wider windows take minutes.
        if side > 9:
            continue
        radius, window, medians = side // 2, Pair(side, side), cupy.zeros_like(image)
        inner, inside = Pair(size.x - 2 * radius, size.y - 2 * radius), (slice(radius, None),) * 2
        scratch = api.allocate_scratch(f"FilterMedianGetBufferSize_{get_type_suffix(image)}", inner, window)
        median_arguments = (image[inside], medians[inside], inner, window, Pair(radius, radius), scratch)
        yield api.make_peer(
            row, medians, f"FilterMedian_{get_type_suffix(image)}", *median_arguments, remark="no border"
        )

    def apply_opening() -> None:
        for extreme, source in (("Min", u16), ("Max", gray)):
            name = f"Filter{extreme}Border_16u_C1R_Ctx"
            api.call_function(name, source, size, origin, intermediate, size, Pair(101, 1), Pair(50, 0), REPLICATE)
            api.call_function(name, intermediate, size, origin, gray, size, Pair(1, 101), Pair(0, 50), REPLICATE)

    yield Peer(rows.TOP_HAT, apply_opening, "opening alone", lambda _: u16 - gray)

    distances = cupy.empty(u16.shape, "f4")
    scratch = api.allocate_scratch("DistanceTransformPBAGetBufferSize", size)
    for row_suffix, mask in scenes.get_masks():
        distance_arguments = (mask, 0, 0, None, 0, None, 0, None, 0, distances, size, scratch)
        yield api.make_peer(
            rows.DISTANCE + row_suffix, distances, "DistanceTransformPBA_8u32f_C1R_Ctx", *distance_arguments
        )

    yield api.make_peer(rows.GRAY, bits, "RGBToGray_8u_C3C1R_Ctx", scenes.rgb.reshape(size.y, -1), bits, size)
    for row, image, low in scenes.get_threshold_cases()[1:]:
        level = ctypes.c_float(low) if image is scenes.float32 else low
        yield api.make_peer(row, bits, f"CompareC_{get_type_suffix(image)}", image, level, bits, size, GREATER_OR_EQUAL)
