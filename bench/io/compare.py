#!/usr/bin/env python3
"""Times Limen's readers and its mask writers against OpenCV's imread and imwrite.

With --codecs, times Limen's own codecs beside giflib, libpng, libspng and libtiff instead.

Needs: pip install numpy pillow tifffile imagecodecs opencv-python-headless
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[Any]
Writer = Callable[[Path, Pixels], object]


class Case(NamedTuple):
    file: str
    pixels: Pixels
    write: Writer


class ResourceUsage(NamedTuple):
    milliseconds: float
    peak_bytes: float


def read_image(path: str | Path) -> Pixels:
    """Reads at the stored bit depth and applies the orientation tag, as Limen does. Returns None on failure."""
    pixels: Any = cv2.imread(str(path), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    return pixels  # type: ignore[no-any-return]


def make_scene(tile: Path, side: int) -> Pixels:
    """Mirrors `tile` to `side` x `side` pixels. Noise in the lowest bit keeps the repeats incompressible."""
    pixels = read_image(tile)
    padding = [(0, max(side - length, 0)) for length in pixels.shape[:2]] + [(0, 0)] * (pixels.ndim - 2)
    pixels = np.pad(pixels, padding, mode="symmetric")[:side, :side]
    return pixels ^ np.random.default_rng(0).integers(0, 2, pixels.shape, dtype=pixels.dtype)


def make_opencv_writer(*options: int) -> Writer:
    return lambda path, pixels: cv2.imwrite(str(path), pixels, options)


def make_pillow_writer(**options: Any) -> Writer:
    return lambda path, pixels: Image.fromarray(pixels).save(path, **options)


def make_tifffile_writer(**options: Any) -> Writer:
    return partial(tifffile.imwrite, **options)


def write_palette_image(path: Path, pixels: Pixels) -> None:
    Image.fromarray(pixels).quantize(method=Image.Quantize.FASTOCTREE).save(path)


def make_load_cases(gray16: Pixels, rgb: Pixels) -> list[Case]:
    gray = cv2.cvtColor(rgb, cv2.COLOR_BGR2GRAY)
    page = gray > np.median(gray)
    rotated_exif = Image.Exif()
    rotated_exif[0x0112] = 6
    return [
        Case("gray8.png", gray, make_pillow_writer()),
        Case("gray16.png", gray16, make_pillow_writer()),
        Case("rgb.png", rgb, make_pillow_writer()),
        Case("palette.png", rgb, write_palette_image),
        Case("bilevel.png", page, make_pillow_writer()),
        Case("gray8.jpg", gray, make_pillow_writer(quality=90)),
        Case("rgb.jpg", rgb, make_pillow_writer(quality=90)),
        Case("rgb-sideways.jpg", rgb, make_pillow_writer(quality=90, exif=rotated_exif)),
        Case("rgb-progressive.jpg", rgb, make_pillow_writer(quality=90, progressive=True)),
        Case("gray8.bmp", gray, make_pillow_writer()),
        Case("rgb.bmp", rgb, make_pillow_writer()),
        Case("rgb.tga", rgb, make_pillow_writer()),
        Case("palette.gif", rgb, write_palette_image),
        Case("gray16.pgm", gray16, make_opencv_writer()),
        Case("gray8-plain.pgm", gray, make_opencv_writer(cv2.IMWRITE_PXM_BINARY, 0)),
        Case("rgb.ppm", rgb, make_opencv_writer()),
        Case("rgb.hdr", rgb.astype(np.float32) / 255, make_opencv_writer()),
        Case("gray16.tif", gray16, make_tifffile_writer()),
        Case("float.tif", gray16.astype(np.float32), make_tifffile_writer()),
        Case("rgb.tif", rgb, make_tifffile_writer()),
        Case("gray16-lzw-strips.tif", gray16, make_opencv_writer()),
        Case("gray16-deflate-strips.tif", gray16, make_tifffile_writer(compression="zlib", predictor=True)),
        Case("gray16-deflate-tiles.tif", gray16, make_tifffile_writer(compression="zlib", tile=(256, 256))),
        Case("gray16-deflate-whole.tif", gray16, make_tifffile_writer(compression="zlib", rowsperstrip=len(gray16))),
        Case("gray16-zstd-tiles.tif", gray16, make_tifffile_writer(compression="zstd", tile=(256, 256))),
        Case("gray8-packbits-strips.tif", gray, make_tifffile_writer(compression="packbits")),
        Case("rgb-lzw-whole.tif", rgb, make_tifffile_writer(compression="lzw", predictor=True, rowsperstrip=len(rgb))),
        Case("rgb-jpeg-tiles.tif", rgb, make_tifffile_writer(compression="jpeg", tile=(256, 256))),
        Case("bilevel-group4-whole.tif", page, make_pillow_writer(compression="group4", strip_size=page.size)),
    ]


def time_opencv(source: str, target: str | None = None) -> None:
    """The OpenCV equivalent of bench_io, without the memory measurement."""
    mask = read_image(source) if target else None
    start = time.perf_counter()
    succeeded = read_image(source) is not None if mask is None else cv2.imwrite(str(target), mask)
    print((time.perf_counter() - start) * 1000 if succeeded else "nan", "nan")


def measure_command(command: list[str | Path], core_count: int) -> ResourceUsage:
    """Runs `command` in a new process, so that no run reuses already mapped memory."""
    allowed_cores = sorted(os.sched_getaffinity(0))[:core_count]
    process = subprocess.run(
        command, check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, allowed_cores)
    )
    return ResourceUsage(*map(float, process.stdout.split()))


def measure_best_times(program: Path, files: list[Path], round_count: int) -> list[ResourceUsage]:
    """Returns the best of `round_count` interleaved runs for Limen, Limen on one core, and OpenCV."""
    core_count = len(os.sched_getaffinity(0))
    limen_run: list[str | Path] = [program, *files]
    peer: list[str | Path] = [sys.executable, __file__, "--time-opencv", *files]
    costs_by_round = [
        (measure_command(limen_run, core_count), measure_command(limen_run, 1), measure_command(peer, core_count))
        for _ in range(round_count)
    ]
    return [min(costs) for costs in zip(*costs_by_round, strict=True)]


def print_row(name: str, costs: list[ResourceUsage], last_cell: str) -> None:
    limen_run, one_core, peer = (cost.milliseconds for cost in costs)
    cells = f"{limen_run:.1f} | {peer:.1f} | {peer / limen_run:.1f} | {one_core / limen_run:.1f}".replace("nan", "-")
    print(f"| {name} | {cells} | {last_cell} |", flush=True)


def print_heading(first_cell: str, last_cell: str) -> None:
    print(
        f"\n| {first_cell} | Limen, ms | OpenCV, ms | Times as fast | Gain over one core | {last_cell} |\n"
        + "|---" * 6
        + "|"
    )


def time_loads(program: Path, cases: list[Case], directory: Path, round_count: int) -> None:
    print_heading("Load", "Peak memory / decoded size")
    for case in cases:
        path = directory / case.file
        case.write(path, case.pixels)
        costs = measure_best_times(program, [path], round_count)
        print_row(case.file, costs, f"{costs[0].peak_bytes / case.pixels.nbytes:.2f}")
        path.unlink()


def time_saves(program: Path, mask: Pixels, names: list[str], directory: Path, round_count: int) -> None:
    print_heading("Save", "File size / OpenCV's")
    source = directory / "mask.pgm"
    cv2.imwrite(str(source), mask)
    for target in (directory / name for name in names):
        costs = measure_best_times(program, [source, target], round_count)
        peer_size = target.stat().st_size
        measure_command([program, source, target], 1)
        if not np.array_equal(read_image(target), mask):
            sys.exit(f"{target.name} differs from the source mask")
        print_row(target.name, costs, f"{target.stat().st_size / peer_size:.2f}")


def compare_codecs(program: Path, cases: list[Case], mask: Pixels, directory: Path) -> None:
    """Runs bench_codecs on the cases that Limen does not pass to a library's reader."""
    paths = []
    for case in cases:
        if any(part in case.file for part in (".png", ".gif", "-lzw-", "-deflate-")):
            paths.append(directory / case.file)
            case.write(paths[-1], case.pixels)
    subprocess.run([program, "--read", *paths], check=True)
    cv2.imwrite(str(directory / "mask.pgm"), mask)
    gray_paths = [path for path in paths if path.name in ("gray8.png", "gray16.png")]
    subprocess.run([program, "--write", directory / "mask.pgm", *gray_paths], check=True)


def main() -> None:
    if sys.argv[1:2] == ["--time-opencv"]:
        return time_opencv(*sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    root = Path(__file__).resolve().parents[2]
    samples = root / "assets/samples"
    parser.add_argument("--gray", type=Path, default=samples / "cell.png", help="a gray tile, preferably 16-bit")
    parser.add_argument("--colour", type=Path, default=samples / "hubble_deep_field.jpg", help="an 8-bit colour tile")
    parser.add_argument("--program", type=Path, default=root / "build/bench_io")
    parser.add_argument("--codecs", action="store_true", help="run bench_codecs, from the directory of --program")
    parser.add_argument("--side", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="only the files with this in their name")
    arguments = parser.parse_args()

    gray16 = make_scene(arguments.gray, arguments.side).astype(np.uint16)
    cases = [
        case
        for case in make_load_cases(gray16, make_scene(arguments.colour, arguments.side))
        if arguments.only in case.file
    ]
    mask = cv2.threshold(gray16, 0, 255, cv2.THRESH_OTSU)[1].astype(np.uint8)
    masks = [name for name in ("mask.png", "mask.tif") if arguments.only in name]
    print(f"{arguments.side} x {arguments.side}, {len(os.sched_getaffinity(0))} cores, OpenCV {cv2.__version__}")
    with tempfile.TemporaryDirectory() as directory:
        if arguments.codecs:
            return compare_codecs(arguments.program.with_name("bench_codecs"), cases, mask, Path(directory))
        time_loads(arguments.program, cases, Path(directory), arguments.rounds)
        time_saves(arguments.program, mask, masks, Path(directory), arguments.rounds)


if __name__ == "__main__":
    main()
