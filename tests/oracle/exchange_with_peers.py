"""Checks build/limen's outlines with ImageJ's ROI Manager and with Shapely, and opens the ROIs that ImageJ writes.

Needs Debian's libij-java, default-jdk, unzip and xvfb. Prints each check, and exits with 1 if any fails.
"""

import csv
import importlib
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

cv2, tifffile, shapely = (importlib.import_module(name) for name in ["cv2", "tifffile", "shapely"])
LIMEN = os.environ.get("LIMEN", Path(__file__).resolve().parents[2] / "build/limen")
IMAGEJ = [
    "xvfb-run",
    "-a",
    "java",
    "-cp",
    "/usr/share/java/ij.jar",
    Path(__file__).resolve().with_name("ImageJPeer.java"),
]


class Scene(NamedTuple):
    name: str
    image: Any
    steps: list[str]
    tiff_options: dict[str, Any] | None = None
    # False where the objects were resampled, so that ImageJ sees other pixels.
    is_exact: bool = True


def run_limen(*arguments: Any) -> str:
    return subprocess.run([LIMEN, "run", *arguments], check=True, capture_output=True, text=True).stderr


def make_scenes() -> Iterator[Scene]:
    random = np.random.default_rng(1)
    noise = random.integers(0, 256, (90, 130), dtype="u1")
    threshold = "threshold low=128"
    yield Scene("noise", noise, [threshold])
    yield Scene("dense", noise, ["threshold low=60"])
    yield Scene("labels", noise // 52, ["import-labels"])
    yield Scene("turned", noise, ["crop x=7 y=3 width=100 height=60", "rotate angle=90", "flip", threshold])
    yield Scene("tagged", noise, [threshold], {"extratags": [(274, "H", 1, 6)]})
    yield Scene("rotated", noise, ["rotate angle=17", threshold], is_exact=False)
    yield Scene("stack", random.integers(0, 256, (5, 20, 30), dtype="u1"), [threshold], {"photometric": "minisblack"})
    hyperstack = random.integers(0, 256, (2, 3, 2, 20, 30), dtype="u1")
    yield Scene("hyperstack", hyperstack, [threshold], {"imagej": True, "metadata": {"axes": "TZCYX"}})
    wide = np.zeros((6, 70_000), "u1")
    wide[1:5, 100:69_000] = 200
    wide[2, [32_766, 40_000, 66_000]] = 0
    wide[1:3, 69_500:69_504] = 250
    yield Scene("wide", wide, [threshold])
    dots = np.zeros((520, 520), "u1")
    dots[::2, ::2] = random.integers(128, 256, (260, 260))
    yield Scene("dots", dots, [threshold])


def export_scene(scene: Scene) -> None:
    tifffile.imwrite(f"{scene.name}.tif", scene.image, **(scene.tiff_options or {}))
    steps = [word for step in scene.steps for word in ("--step", step)]
    outlines = [word for extension in ("zip", "geojson") for word in ("--outlines", f"{scene.name}.{extension}")]
    run_limen(f"{scene.name}.tif", *steps, *outlines, "--table", f"{scene.name}.csv", "--columns", "area,mean")


def check_outlines(scene: Scene) -> Iterator[tuple[str, bool]]:
    with open(f"{scene.name}.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    areas = [float(row["area"]) for row in rows]
    means = [float(row.get("mean") or row["mean_1"]) for row in rows]
    features = json.loads(Path(f"{scene.name}.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    prefix = f"{scene.name}, {len(rows)} objects:"
    yield f"{prefix} Shapely finds every polygon valid", all(shape.is_valid for shape in shapes)
    yield f"{prefix} Shapely's areas", np.allclose([shape.area for shape in shapes], areas, rtol=0, atol=1e-3)
    yield f"{prefix} exteriors are anticlockwise", all(part.exterior.is_ccw for part in shapely.get_parts(shapes))
    yield f"{prefix} Python reads every ROI", len(zipfile.ZipFile(f"{scene.name}.zip").namelist()) == len(rows)
    yield (
        f"{prefix} unzip accepts the archive",
        subprocess.run(["unzip", "-tqq", f"{scene.name}.zip"], check=False).returncode == 0,
    )
    with open(f"{scene.name}.zip.csv", encoding="utf-8") as file:
        names, pixel_counts, imagej_means = zip(*csv.reader(file), strict=True)
    yield f"{prefix} ImageJ's names", list(names) == [feature["properties"]["name"] for feature in features]
    if scene.is_exact:
        yield f"{prefix} ImageJ's areas", [int(count) for count in pixel_counts] == areas
        yield f"{prefix} ImageJ's means on the original", np.allclose(np.array(imagej_means, float), means)


def check_imagej_rois() -> Iterator[tuple[str, bool]]:
    tifffile.imwrite("blank.tif", np.ones((150, 200), "u1"))
    select_all = ["blank.tif", "--step", "threshold low=1", "--mask", "mask.tif", "--overwrite", "--regions"]
    paths = sorted(Path("rois").glob("*.roi"))
    for path in paths:
        run_limen(*select_all, path)
        expected = cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE)
        difference = np.count_nonzero(tifffile.imread("mask.tif") != expected)
        message = f"ImageJ's {path.stem}: {difference} of {np.count_nonzero(expected)} pixels differ"
        yield message, difference == 0
    yield "ImageJ's set: the line is reported", "no area (1)" in run_limen(*select_all, "rois/set.zip")
    with tifffile.TiffFile("mask.tif") as mask:
        recipe = json.loads("{" + mask.pages[0].software.split("\n{", 1)[1])
    names = {step["name"] for step in recipe["steps"] if "name" in step}
    yield "ImageJ's set: names", names == {f"{path.stem} µ" for path in paths}


def main() -> int:
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        os.mkdir("rois")
        scenes = list(make_scenes())
        for scene in scenes:
            export_scene(scene)
        pairs = [Path(f"{scene.name}.{extension}").resolve() for scene in scenes for extension in ("tif", "zip")]
        subprocess.run([str(word) for word in (*IMAGEJ, Path("rois").resolve(), *pairs)], check=True)
        checks = [check for scene in scenes for check in check_outlines(scene)] + list(check_imagej_rois())
    for description, has_passed in checks:
        print("ok    " if has_passed else "FAILED", description)
    return 0 if all(has_passed for _, has_passed in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
