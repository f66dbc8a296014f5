#!/usr/bin/env python3
"""Checks that tifffile, Pillow and ImageJ open Limen's outputs with the right values and scale.

Usage: check_other_readers.py [PROGRAM]
Needs: pip install numpy pillow tifffile imagecodecs; apt install imagej xvfb
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from PIL import Image, ImageSequence

IMAGEJ = ["xvfb-run", "-a", "java", "-cp", "/usr/share/java/ij.jar", "ij.ImageJ", "-batch"]

# Prints the axes and the scale, then the sum of each plane, in which each column has its own weight.
MACRO = """
open(getArgument());
getDimensions(width, height, channels, slices, frames);
getVoxelSize(pixel_width, pixel_height, spacing, unit);
print(slices, frames, d2s(pixel_width, 9), d2s(spacing, 9), replace(unit, "[^a-z]", "u"));
for (plane = 1; plane <= nSlices; plane++) {
  setSlice(plane);
  sum = 0;
  for (y = 0; y < height; y++) for (x = 0; x < width; x++) sum += getPixel(x, y) * (x + 1);
  print(d2s(sum, 3));
}
"""


class Output(NamedTuple):
    name: str
    #: Planes, rows, columns and optionally colour channels.
    pixels: NDArray[Any]
    #: Per inch for pages, per micrometre for the rest.
    resolution: float


def make_outputs(program: str, directory: Path) -> list[Output]:
    def run_limen(source: str, *options: str) -> None:
        subprocess.run([program, "run", source, "--step", "threshold low=1", *options], check=True, cwd=directory)

    # Single pixels, two apart. Only the last plane has more than 65,535 of them.
    stack = np.zeros((6, 521, 601), np.uint16)
    stack[:, ::2, ::2] = np.random.default_rng(0).integers(1, 4096, (6, 261, 301))
    stack[:5, 100:] = 0
    mask = stack > 0
    labels = mask.reshape(6, -1).cumsum(axis=1).reshape(mask.shape) * mask
    overlay = np.where(mask[:1, ..., None], [230, 159, 0], 0)
    floats = stack[:1] / np.float32(8)

    scale: dict[str, Any] = {"imagej": True, "resolution": (4, 4)}
    metadata = {"axes": "TZYX", "unit": "um", "spacing": 1.5}
    tifffile.imwrite(directory / "in.tif", stack.reshape(2, 3, 521, 601), metadata=metadata, **scale)
    tifffile.imwrite(directory / "in-float.tif", floats[0], metadata={"unit": "um"}, **scale)
    Image.fromarray(mask[0]).save(directory / "in.png", dpi=(300, 300))
    run_limen("in.tif", "--image", "image.tif", "--mask", "mask.tif", "--labels", "labels.tif")
    run_limen("in.tif", "--plane", "1", "--image", "image.png", "--mask", "mask.png", "--labels", "labels.png")
    run_limen("in.tif", "--plane", "1", "--labels", "labels16.tif", "--overlay", "overlay.tif")
    run_limen("in.tif", "--plane", "1", "--overlay", "overlay.png")
    run_limen("in-float.tif", "--image", "float.tif")
    run_limen("in.png", "--bitonal", "page.tif")
    run_limen("in.png", "--bitonal", "page.png")
    return [
        Output("image.tif", stack, 4),
        Output("mask.tif", mask * 255, 4),
        Output("labels.tif", labels, 4),
        Output("labels16.tif", labels[:1], 4),
        Output("overlay.tif", overlay, 4),
        Output("float.tif", floats, 4),
        Output("image.png", stack[:1], 4),
        Output("mask.png", mask[:1] * 255, 4),
        Output("labels.png", labels[:1], 4),
        Output("overlay.png", overlay, 4),
        Output("page.tif", mask[:1] * 255, 300),
        Output("page.png", mask[:1] * 255, 300),
    ]


def check_tifffile(path: Path, output: Output) -> None:
    with tifffile.TiffFile(path) as file:
        pixels = file.asarray()
        assert_allclose(file.pages.first.resolution, output.resolution)
        if len(output.pixels) > 1:
            assert_array_equal(file.series[0].axes, "TZYX")
    # tifffile returns the stored bits, and a bitonal page stores white as zero.
    assert_array_equal((~pixels * 255 if pixels.dtype == bool else pixels).reshape(output.pixels.shape), output.pixels)


def check_pillow(path: Path, output: Output) -> None:
    with Image.open(path) as image:
        per_micrometre = path.suffix == ".png" and path.stem != "page"
        resolution = np.array(image.info.get("dpi") or image.info["resolution"], float)
        assert_allclose(resolution / (25400 if per_micrometre else 1), output.resolution, rtol=1e-5)
        planes = [np.array(p.convert("L") if p.mode == "1" else p) for p in ImageSequence.Iterator(image)]
    assert_array_equal(planes, output.pixels)


def check_imagej(path: Path, output: Output) -> None:
    macro = path.with_name("describe.ijm")
    macro.write_text(MACRO)
    process = subprocess.run([*IMAGEJ, macro, path], check=True, capture_output=True, timeout=60)
    slices, frames, pixel_width, spacing, unit, *sums = process.stdout.decode(errors="replace").split()
    # ImageJ packs a colour into one signed integer.
    pixels = output.pixels @ [1 << 16, 1 << 8, 1] - (1 << 24) if output.pixels.ndim == 4 else output.pixels
    if output.name == "page.png":
        pixels = pixels // 255  # ImageJ shows 1-bit PNG through a two-entry lookup table.
    assert_allclose(np.array(sums, float), (pixels * np.arange(1, pixels.shape[2] + 1)).sum(axis=(1, 2)))
    if path.suffix == ".tif":
        assert_array_equal([float(pixel_width), unit in ("micron", "microns", "um")], [1 / output.resolution, True])
    if len(output.pixels) > 1:
        assert_array_equal([int(slices), int(frames), float(spacing)], [3, 2, 1.5])


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else "build/limen").resolve()
    with tempfile.TemporaryDirectory() as directory:
        for output in make_outputs(str(program), Path(directory)):
            checks = [check_pillow]
            if output.name.endswith(".tif"):
                checks.append(check_tifffile)
            # ImageJ has no Group 4 decoder.
            if output.name != "page.tif":
                checks.append(check_imagej)
            for check in checks:
                check(Path(directory, output.name), output)
            print(f"{output.name}: correct in", ", ".join(check.__name__.removeprefix("check_") for check in checks))


if __name__ == "__main__":
    main()
