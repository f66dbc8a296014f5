"""Runs build/limen and scikit-image, SciPy or OpenCV on the same images, for every step that has a counterpart.

Prints the differences, and exits with 1 if any exceeds its tolerance. docs/peers.md explains each tolerance.
"""

import csv
import importlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cell_comparisons import compare_cell_steps
from compare_stains import run_stain_comparisons

SKIMAGE_PARTS = ["data", "color", "draw", "exposure", "filters", "measure", "morphology", "segmentation"]
cv2, tifffile, ndi, data, color, draw, exposure, filters, measure, morphology, segmentation = (
    importlib.import_module(name)
    for name in ["cv2", "tifffile", "scipy.ndimage"] + [f"skimage.{part}" for part in SKIMAGE_PARTS]
)
LIMEN = Path(__file__).resolve().parents[2] / "build/limen"


class Result(NamedTuple):
    name: str
    difference: float
    tolerance: float
    unit: str


class LimenRunner:
    """Runs steps on one image."""

    def __init__(self, directory: Path, image: Any) -> None:
        self.directory = directory
        self.dtype_name = image.dtype.name
        tifffile.imwrite(directory / "in.tif", image, photometric="rgb" if image.ndim == 3 else "minisblack")

    def run_steps(self, steps: str, option: str, extension: str = "tif") -> Path:
        output = self.directory / f"out.{extension}"
        arguments = [word for step in steps.split(" | ") for word in ("--step", step)]
        command = [LIMEN, "run", self.directory / "in.tif", *arguments, option, output, "--overwrite"]
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
        return output

    def compare_gray(self, steps: str, expected: Any, tolerance: float = 0) -> Result:
        actual = tifffile.imread(self.run_steps(steps, "--image")).astype(float)
        return Result(f"{steps} ({self.dtype_name})", float(np.nanmax(np.abs(actual - expected))), tolerance, "at most")

    def compare_mask(self, steps: str, expected: Any, tolerance: float = 0, margin: int = 0) -> Result:
        differs = (tifffile.imread(self.run_steps(steps, "--mask")) > 0) != (expected > 0)
        inner = differs[margin:-margin, margin:-margin] if margin else differs
        return Result(f"{steps} ({self.dtype_name})", 100 * float(inner.mean()), tolerance, "% of pixels")


def compare_preprocessing(limen: LimenRunner, image: Any) -> Iterator[Result]:
    float_image = image.astype(float)
    error = 2e-6 * float_image.max()
    rounding = error + (0 if image.dtype.kind == "f" else 0.5)

    def apply_gaussian(sigma: float) -> Any:
        return ndi.gaussian_filter(float_image, sigma, mode="mirror")

    for sigma in (0.7, 2, 10):
        yield limen.compare_gray(f"gaussian sigma={sigma}", apply_gaussian(sigma), rounding)
    for radius in (1, 2, 3, 7):
        yield limen.compare_gray(f"median radius={radius}", ndi.median_filter(image, 2 * radius + 1, mode="mirror"))
    yield limen.compare_gray("top-hat radius=20", ndi.white_tophat(image, 41, mode="mirror"))
    yield limen.compare_gray("top-hat radius=20 foreground=dark", ndi.black_tophat(image, 41, mode="mirror"))
    background = ndi.uniform_filter(ndi.grey_opening(float_image, 41, mode="mirror"), 41, mode="mirror")
    yield limen.compare_gray("subtract-background radius=20", float_image - background, rounding)
    yield limen.compare_gray("dog narrow=1 wide=4", apply_gaussian(1) - apply_gaussian(4), error)
    yield limen.compare_gray(
        "gradient", ndi.generic_gradient_magnitude(float_image, ndi.sobel, mode="mirror") / 8, error
    )
    if image.dtype == np.uint8:
        yield limen.compare_gray("divide-background radius=20", float_image / np.maximum(background, 1), 1e-4)
        yield limen.compare_gray("invert", cv2.bitwise_not(image))
        yield limen.compare_gray("gamma gamma=0.5", 255 * exposure.adjust_gamma(float_image / 255, 0.5), rounding)
        yield limen.compare_gray("clahe clip=3", cv2.createCLAHE(3, (8, 8)).apply(image), 4)


def compare_global_thresholds(limen: LimenRunner, image: Any) -> Iterator[Result]:
    low, high = (int(value) for value in np.percentile(image, [40, 85]))
    yield limen.compare_mask(f"threshold low={low} high={high}", cv2.inRange(image, low, high))
    for method, tolerance in [("otsu", 0), ("yen", 0), ("mean", 0), ("li", 1), ("isodata", 0.5), ("triangle", 1)]:
        yield limen.compare_mask(
            f"auto method={method}", image > getattr(filters, f"threshold_{method}")(image), tolerance
        )
    if image.dtype == np.uint8:
        yield limen.compare_mask("auto method=minimum", image > filters.threshold_minimum(image), 0.5)
        for classes in (3, 4):
            yield limen.compare_mask(
                f"multi-otsu classes={classes}", image > filters.threshold_multiotsu(image, classes)[-1]
            )
    labels = measure.label(image >= low)
    yield limen.compare_mask(f"hysteresis low={low} high={high}", np.isin(labels, labels[image >= high]))


def compare_local_thresholds(limen: LimenRunner, image: Any) -> Iterator[Result]:
    float_image = image.astype(float)
    for method, radius, size in [("mean", 12, 25), ("median", 5, 11), ("gaussian", 12, 25)]:
        level = filters.threshold_local(float_image, size, method, offset=-3.3, mode="mirror")
        yield limen.compare_mask(f"local-{method} radius={radius} offset=3.3", float_image > level, 0.002)
    low, high = ndi.minimum_filter(float_image, 15, mode="mirror"), ndi.maximum_filter(float_image, 15, mode="mirror")
    yield limen.compare_mask("mid-gray radius=7 offset=0", float_image > (low + high) / 2)
    yield limen.compare_mask("bernsen radius=7 contrast=15", (float_image > (low + high) / 2) & (high - low >= 15))
    yield limen.compare_mask(
        "niblack radius=7 contrast=0 foreground=dark", float_image <= filters.threshold_niblack(float_image, 15), 0.002
    )
    yield limen.compare_mask(
        "sauvola range=128", float_image > filters.threshold_sauvola(float_image, 51, r=128), 0.002
    )
    if image.dtype == np.uint8:
        for step, k, method, tolerance in [("wolf contrast=0", 0.5, "WOLF", 0.5), ("nick", -0.2, "NICK", 2.5)]:
            constant = getattr(cv2.ximgproc, f"BINARIZATION_{method}")
            expected = cv2.ximgproc.niBlackThreshold(image, 255, cv2.THRESH_BINARY, 31, k, binarizationMethod=constant)
            yield limen.compare_mask(f"{step} radius=15", expected, tolerance, margin=15)


def compare_colour_steps(limen: LimenRunner, rgb: Any) -> Iterator[Result]:
    yield limen.compare_gray("gray", cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 1)
    yield limen.compare_gray("channel number=2", rgb[..., 1])
    yield limen.compare_mask("rgb red_low=90 green_high=120 blue_low=7", cv2.inRange(rgb, (90, 0, 7), (255, 120, 255)))
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    for hue in range(3, 90, 13):
        expected = cv2.inRange(hsv, (0, 2 * hue, 9), (hue, 250, 255)) | cv2.inRange(
            hsv, (180 - hue, 2 * hue, 9), (179, 250, 255)
        )
        step = f"hsv hue_low={180 - hue} hue_high={hue} saturation_low={2 * hue} saturation_high=250 value_low=9"
        yield limen.compare_mask(step, expected)
    lab = color.rgb2lab(rgb.astype(np.float32) / 255)
    inside = (lab[..., 0] >= 30) & (lab[..., 1] >= 20) & (lab[..., 2] <= 10)
    yield limen.compare_mask("lab l_low=30 a_low=20 b_high=10", inside, 0.02)


def compare_mask_steps(limen: LimenRunner, mask: Any) -> Iterator[Result]:
    def compare_step(step: str, expected: Any, tolerance: float = 0) -> Result:
        return limen.compare_mask(f"threshold low=1 | {step}", expected, tolerance)

    for step in ("erode", "dilate", "open", "close"):
        for shape, radius in [("disk", 2), ("disk", 9), ("square", 3), ("disk", 70)]:
            footprint = morphology.disk(radius) if shape == "disk" else np.ones((2 * radius + 1,) * 2, np.uint8)
            expected = cv2.morphologyEx(mask, getattr(cv2, f"MORPH_{step.upper()}"), footprint)
            yield compare_step(f"{step} radius={radius} shape={shape}", expected)
    labels = measure.label(mask)
    yield compare_step("invert-mask", mask == 0)
    yield compare_step("fill-holes", ndi.binary_fill_holes(mask))
    holes = ndi.label(ndi.binary_fill_holes(mask) & (mask == 0))[0]
    yield compare_step("fill-holes max_area=4", (mask > 0) | (np.bincount(holes.ravel()) <= 4)[holes])
    yield compare_step("remove-small min_area=30", (np.bincount(labels.ravel()) >= 30)[labels] & (labels > 0))
    yield compare_step("clear-border", segmentation.clear_border(labels))
    corners = np.array([[20.2, 30.3], [250.4, 60.1], [120.7, 340.6]])
    points = ";".join(f"{x},{y}" for y, x in corners)
    yield limen.compare_mask(f"polygon points={points} | threshold", draw.polygon2mask(mask.shape, corners - 0.5))
    ellipse_mask = np.zeros_like(mask)
    ellipse_mask[draw.ellipse(99.5, 149.5, 70, 110)] = 1
    yield limen.compare_mask("ellipse x=40 y=30 width=220 height=140 | threshold", ellipse_mask)
    for connectivity, hops in [(4, 1), (8, 2)]:
        actual = tifffile.imread(limen.run_steps(f"threshold low=1 | objects connectivity={connectivity}", "--labels"))
        mismatch_percent = 100 * float((actual != measure.label(mask, connectivity=hops)).mean())
        yield Result(f"labels, {connectivity}-connected", mismatch_percent, 0, "% of pixels")


def compare_watershed(limen: LimenRunner, mask: Any) -> Iterator[Result]:
    distance = ndi.distance_transform_edt(mask)
    peaks = morphology.local_maxima(morphology.reconstruction(distance - 1.001, distance))
    basins = segmentation.watershed(-distance, measure.label(peaks), mask=mask, connectivity=2)
    actual = tifffile.imread(limen.run_steps("threshold low=1 | watershed", "--labels"))
    yield Result("watershed, count", abs(int(actual.max()) - int(basins.max())), 0, "objects")
    matching_pixel_count = sum(np.bincount(basins[actual == label]).max() for label in range(1, actual.max() + 1))
    yield Result("watershed, basins", 100 * (1 - matching_pixel_count / (actual > 0).sum()), 2, "% of foreground")


def compare_table(limen: LimenRunner, image: Any) -> Iterator[Result]:
    with limen.run_steps("threshold low=110 | remove-small", "--table", "csv").open() as file:
        rows = list(csv.DictReader(file))
    expected = [region for region in measure.regionprops(measure.label(image >= 110), image) if region.area >= 20]

    def get_pixel_corners(region: Any) -> Any:
        return np.concatenate([region.coords + step for step in ([0, 0], [0, 1], [1, 0], [1, 1])]).astype(np.int32)

    def compute_feret_diameter(region: Any) -> Any:
        hull = cv2.convexHull(get_pixel_corners(region))
        return np.linalg.norm(hull - hull.swapaxes(0, 1), axis=2).max()

    columns: dict[str, Callable[[Any], Any]] = {
        "area": lambda region: region.area,
        "centroid_x": lambda region: region.centroid[1] + 0.5,
        "centroid_y": lambda region: region.centroid[0] + 0.5,
        "box_x": lambda region: region.bbox[1],
        "box_height": lambda region: region.bbox[2] - region.bbox[0],
        "perimeter": lambda region: region.perimeter_crofton,
        "equivalent_diameter": lambda region: region.equivalent_diameter_area,
        "major_axis": lambda region: region.axis_major_length,
        "minor_axis": lambda region: region.axis_minor_length,
        "eccentricity": lambda region: region.eccentricity,
        "orientation": lambda region: np.degrees(region.orientation) % 180 - 90,
        "feret_diameter": compute_feret_diameter,
        "solidity": lambda region: region.area / cv2.contourArea(cv2.convexHull(get_pixel_corners(region))),
        "mean": lambda region: region.intensity_mean,
        "minimum": lambda region: region.intensity_min,
        "maximum": lambda region: region.intensity_max,
        "sum": lambda region: region.image_intensity.sum(),
        "deviation": lambda region: region.intensity_std,
    }
    for name, get_expected in columns.items():
        errors = [
            abs(float(row[name]) - get_expected(region)) / max(abs(get_expected(region)), 1)
            for row, region in zip(rows, expected, strict=True)
        ]
        yield Result(f"table: {name}", max(errors), 1e-6, "relative")


def compare_label_steps(limen: LimenRunner, values: Any) -> Iterator[Result]:
    """`values` is a label image whose objects touch, and of which some have several parts."""

    def read_table(steps: str) -> list[dict[str, str]]:
        with limen.run_steps(steps, "--table", "csv").open() as file:
            return list(csv.DictReader(file))

    def compare_values(step: str, expected: Any) -> Result:
        steps = f"import-labels | {step}"
        lookup = np.array([0, *(int(row["label_value"]) for row in read_table(steps))])
        actual = lookup[tifffile.imread(limen.run_steps(steps, "--labels"))]
        return Result(steps, 100 * float((actual != expected).mean()), 0, "% of pixels")

    rows = {int(row["label_value"]): row for row in read_table("import-labels")}
    for column, name in [("area", "area"), ("perimeter", "perimeter_crofton"), ("major_axis", "axis_major_length")]:
        errors = [abs(float(rows[region.label][column]) / region[name] - 1) for region in measure.regionprops(values)]
        yield Result(f"import-labels, table: {column}", max(errors), 1e-6, "relative")
    for distance in (3, 12.5, 200):
        yield compare_values(f"expand-labels distance={distance}", segmentation.expand_labels(values, distance))
    footprint = morphology.disk(3)
    is_uniform = ndi.minimum_filter(values, footprint=footprint) == ndi.maximum_filter(values, footprint=footprint)
    yield compare_values("erode radius=3", values * is_uniform)
    parts = tifffile.imread(limen.run_steps("import-labels | objects", "--labels"))
    yield Result("import-labels | objects", 100 * float((parts != measure.label(values)).mean()), 0, "% of pixels")


def run_comparisons(directory: Path) -> Iterator[Result]:
    camera = data.camera()
    gray16 = (camera.astype(np.uint16) * 16 + np.random.default_rng(1).integers(0, 16, camera.shape)).astype(np.uint16)
    for image in (camera, gray16, (gray16 / 4095).astype(np.float32)):
        yield from compare_preprocessing(LimenRunner(directory, image), image)
    for image in (data.coins(), gray16):
        yield from compare_global_thresholds(LimenRunner(directory, image), image)
        yield from compare_local_thresholds(LimenRunner(directory, image), image)
    every_colour = np.indices((256, 256, 256), np.uint8).reshape(3, 4096, 4096).transpose(1, 2, 0).copy()
    yield from compare_colour_steps(LimenRunner(directory, every_colour), every_colour)
    coins = (data.coins() > 110).astype(np.uint8)
    yield from compare_mask_steps(LimenRunner(directory, coins), coins)
    discs = np.zeros((400, 400), np.uint8)
    for centre in np.random.default_rng(2).uniform(20, 380, (90, 2)):
        discs[draw.disk(centre, 14)] = 1
    yield from compare_watershed(LimenRunner(directory, discs), discs)
    cells = np.zeros((400, 400), np.uint16)
    for index, centre in enumerate(np.random.default_rng(3).uniform(20, 380, (90, 2))):
        cells[draw.disk(centre, 14)] = 1 + 500 * (index % 70)
    yield from compare_label_steps(LimenRunner(directory, cells), cells)
    yield from map(Result._make, compare_cell_steps(LIMEN, directory))
    yield from compare_table(LimenRunner(directory, data.coins()), data.coins())
    yield from map(Result._make, run_stain_comparisons(lambda image: LimenRunner(directory, image)))


def main() -> int:
    failures = 0
    total = 0
    with tempfile.TemporaryDirectory() as directory:
        for name, difference, tolerance, unit in run_comparisons(Path(directory)):
            total += 1
            failures += not difference <= tolerance
            print(f"{'ok  ' if difference <= tolerance else 'FAIL'} {name:<75} {difference:10.3g} {unit}", flush=True)
    print(f"{total - failures} passed, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
