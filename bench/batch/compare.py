#!/usr/bin/env python3
"""Times `limen run` against with_opencv.py, file I/O included, and reports its peak memory by batch size.

Needs: pip install numpy opencv-contrib-python-headless; apt install time
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
ROOT = Path(__file__).resolve().parents[2]
FIELD_OPTIONS = [
    *("--step", "gaussian sigma=2", "--step", "auto method=otsu", "--step", "open radius=2"),
    *("--labels", "{name}.tif", "--table", "objects.csv"),
    *("--columns", "area,centroid_x,centroid_y,box_x,box_y,box_width,box_height,mean"),
]
SCAN_OPTIONS = ["--step", "sauvola radius=25 k=0.2 range=128 foreground=dark", "--bitonal", "{name}.png"]


class Job(NamedTuple):
    name: str
    title: str
    file_count: int
    write_input: Callable[[Path, int], object]
    options: list[str]


class ResourceUsage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def read_image(path: Path, flags: int = cv2.IMREAD_ANYDEPTH) -> Pixels:
    return np.asarray(cv2.imread(str(path), flags))


def make_crop_generator(tile: Pixels, width: int, height: int) -> Callable[[int], Pixels]:
    """Returns a function from an index to a crop of the mirrored `tile`. Noise keeps the repeats incompressible."""
    scene = np.pad(tile, [(0, height + 500), (0, width + 500)], mode="symmetric")
    scene ^= np.random.default_rng(0).integers(0, 2, scene.shape, dtype=scene.dtype)
    return lambda index: scene[index * 7 % 499 :, index * 13 % 491 :][:height, :width]


def make_jobs(field_tile: Path, page_tile: Path) -> list[Job]:
    crop_field = make_crop_generator(read_image(field_tile).astype(np.uint16), 696, 520)
    crop_page = make_crop_generator(read_image(page_tile, cv2.IMREAD_GRAYSCALE), 4960, 7016)

    def write_field(path: Path, index: int) -> None:
        cv2.imwrite(str(path), crop_field(index), [cv2.IMWRITE_TIFF_COMPRESSION, 1])

    def write_page(path: Path, index: int) -> None:
        cv2.imwrite(str(path), crop_page(index))

    return [
        Job("fields", "1,000 16-bit TIFFs of 696 x 520", 1000, write_field, FIELD_OPTIONS),
        Job("scans", "20 LZW TIFFs of 4960 x 7016", 20, write_page, SCAN_OPTIONS),
    ]


def measure_command(command: Sequence[str | Path], output_directory: Path) -> ResourceUsage:
    """Runs `command` in an empty directory, under GNU time because a child of Python inherits its peak memory."""
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir()
    usage_path = output_directory.with_suffix(".usage")
    start = time.perf_counter()
    subprocess.run(["/usr/bin/time", "-o", usage_path, "-f", "%U %S %M", *command], cwd=output_directory, check=True)
    seconds = time.perf_counter() - start
    user, system, kilobytes = map(float, usage_path.read_text().split())
    return ResourceUsage(seconds, user + system, kilobytes / 1024)


def compute_min_agreement(limen_output: Path, peer_output: Path) -> float:
    """Returns the minimum, over the output files, of the percentage of pixels that both classify identically."""
    names = sorted(path.name for path in peer_output.iterdir() if path.suffix != ".csv")
    return min(
        100 * float(np.mean((read_image(limen_output / n) > 0) == (read_image(peer_output / n) > 0))) for n in names
    )


def compare_job(limen: list[str | Path], job: Job, directory: Path, round_count: int) -> None:
    source = directory / job.name
    peer: list[str | Path] = [
        sys.executable,
        Path(__file__).resolve().with_name("with_opencv.py"),
        job.name,
        source,
        ".",
    ]
    costs_by_round = [
        (
            measure_command([*limen, source, *job.options], directory / "limen"),
            measure_command(peer, directory / "opencv"),
        )
        for _ in range(round_count)
    ]
    limen_usage, peer_usage = (min(costs) for costs in zip(*costs_by_round, strict=True))
    print(
        f"| {job.title} | {limen_usage.seconds:.2f} | {peer_usage.seconds:.2f} "
        f"| {peer_usage.seconds / limen_usage.seconds:.1f} | {peer_usage.cpu_seconds / limen_usage.cpu_seconds:.1f} "
        f"| {compute_min_agreement(directory / 'limen', directory / 'opencv'):.2f}% |",
        flush=True,
    )


def print_peak_memory(limen: list[str | Path], directory: Path) -> None:
    print("\n| Fields | Peak memory, MB |\n|---|---|")
    fields = sorted((directory / "fields").iterdir())
    for count in (100, 1000, 10000):
        links = directory / f"links-{count}"
        links.mkdir()
        for index in range(count):
            (links / f"{index}.tif").hardlink_to(fields[index % len(fields)])
        print(
            f"| {count:,} | {measure_command([*limen, links, *FIELD_OPTIONS], directory / 'limen').megabytes:.1f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--field", type=Path, default=ROOT / "assets/samples/hubble_deep_field.jpg", help="bright objects"
    )
    parser.add_argument("--page", type=Path, default=ROOT / "assets/samples/text.png", help="dark text")
    parser.add_argument("--program", type=Path, default=ROOT / "build/limen")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["fields", "scans"])
    arguments = parser.parse_args()

    limen: list[str | Path] = [arguments.program.resolve(), "run", "--backend", arguments.backend]
    print(f"{len(os.sched_getaffinity(0))} cores, OpenCV {cv2.__version__}, best of {arguments.rounds} rounds each\n")
    print("| Batch | Limen, s | OpenCV, s | Times as fast | By CPU time | Same pixels |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        for job in make_jobs(arguments.field, arguments.page):
            if arguments.only not in (None, job.name):
                continue
            (directory / job.name).mkdir()
            for index in range(job.file_count):
                job.write_input(directory / job.name / f"{index:04}.tif", index)
            compare_job(limen, job, directory, arguments.rounds)
        if arguments.only is None:
            print_peak_memory(limen, directory)


if __name__ == "__main__":
    main()
