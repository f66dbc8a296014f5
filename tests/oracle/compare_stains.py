"""Compares separate-stain, spots and the phases of multi-otsu with scikit-image."""

import csv
import importlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

tifffile, color, data, feature, filters = (
    importlib.import_module(name)
    for name in ["tifffile", "skimage.color", "skimage.data", "skimage.feature", "skimage.filters"]
)
# The fields of compare_with_peers.Result.
Comparison = tuple[str, float, float, str]


def compare_stain_densities(make_runner: Callable[[Any], Any]) -> Iterator[Comparison]:
    # scikit-image clamps transmittances at 1e-6 and Limen at 1/255, so they differ on black.
    slide = np.maximum(data.immunohistochemistry(), 1)
    # scikit-image measures densities in units of 6, on vectors that it does not normalise, and clips them at 0.
    hed = 6 * color.rgb2hed(slide) * np.linalg.norm(color.rgb_from_hed, axis=1)
    expected_densities = {"stain=haematoxylin": hed[..., 0]}
    for index, name in ((1, "eosin"), (2, "dab")):
        vectors = color.rgb_from_hed[[0, index]]
        vectors = np.vstack([vectors, np.cross(*vectors)])
        matrix = np.linalg.inv(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
        densities = 6 * color.separate_stains(slide, matrix)
        expected_densities[f"stain={name}"] = densities[..., 1]
        expected_densities[f"stain=haematoxylin counterstain={name}"] = densities[..., 0]
    for image in (slide, slide.astype(np.uint16) * 257, (slide / 255).astype(np.float32)):
        limen = make_runner(image)
        for parameters, expected in expected_densities.items():
            step = f"separate-stain {parameters}"
            actual = np.maximum(tifffile.imread(limen.run_steps(step, "--image")), 0)
            yield f"{step} ({image.dtype.name})", float(np.abs(actual - expected).max()), 1e-5, "at most"


def compare_spots(make_runner: Callable[[Any], Any]) -> Iterator[Comparison]:
    random = np.random.default_rng(4)
    y, x = np.indices((400, 400))
    for diameter in (4, 6, 12):
        sigma, noise, prominence = diameter / 8**0.5, 10, 8
        image = random.normal(500, noise, x.shape)
        for centre_y, centre_x in random.uniform(20, 380, (600 // diameter, 2)):
            image += random.uniform(100, 600) * np.exp(-((x - centre_x) ** 2 + (y - centre_y) ** 2) / (2 * sigma**2))
        image = image.astype(np.float32)
        step = f"spots diameter={diameter} prominence={prominence}"
        labels = tifffile.imread(make_runner(image).run_steps(step, "--labels"))
        min_response = prominence * noise / (sigma * np.sqrt(2 * np.pi))
        peaks = feature.blob_log(image, sigma, sigma, 1, min_response, overlap=1)[:, :2].astype(int)
        matched_count = np.count_nonzero(np.unique(labels[peaks[:, 0], peaks[:, 1]]))
        unmatched_count = len(peaks) + int(labels.max()) - 2 * matched_count
        yield step, 100 * unmatched_count / len(peaks), 3, "% of spots"


def compare_phases(make_runner: Callable[[Any], Any]) -> Iterator[Comparison]:
    image = data.coins()
    for class_count in (3, 4):
        step = f"multi-otsu classes={class_count}"
        with make_runner(image).run_steps(step, "--summary", "csv").open(encoding="utf-8-sig") as file:
            (summary,) = csv.DictReader(file)
        levels = filters.threshold_multiotsu(image, class_count)
        fractions = np.bincount(np.digitize(image, levels, right=True).ravel()) / image.size
        for suffix, expected, tolerance in (("level", levels, 0), ("fraction", fractions, 1e-6)):
            actual = [float(summary[f"phase_{index + 1}_{suffix}"]) for index in range(len(expected))]
            yield f"{step}: phase_N_{suffix}", float(np.abs(actual - expected).max()), tolerance, "at most"


def run_stain_comparisons(make_runner: Callable[[Any], Any]) -> Iterator[Comparison]:
    """`make_runner` returns a compare_with_peers.LimenRunner for an image."""
    for compare in (compare_stain_densities, compare_spots, compare_phases):
        yield from compare(make_runner)
