"""Compares grow-cells, the mask logic between layers and colocalise with scikit-image."""

import csv
import importlib
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

tifffile, ndi, draw, graph, measure, segmentation = (
    importlib.import_module(name)
    for name in [
        "tifffile",
        "scipy.ndimage",
        "skimage.draw",
        "skimage.graph",
        "skimage.measure",
        "skimage.segmentation",
    ]
)
# The name, the difference, its tolerance and their unit.
Comparison = tuple[str, float, float, str]


class LayerPairRunner:
    """Thresholds two channels as the layers `other` and `own`, and runs one more step in the second."""

    def __init__(self, program: Path, directory: Path, channels: list[Any], level: float) -> None:
        self.program = program
        self.directory = directory
        self.level = level
        tifffile.imwrite(directory / "pair.tif", np.stack(channels), imagej=True, metadata={"axes": "CYX"})

    def run_step(self, step: str, **parameters: Any) -> None:
        layers: list[dict[str, Any]] = [
            {"name": name, "steps": [{"step": "channel", "number": number}, {"step": "threshold", "low": self.level}]}
            for number, name in enumerate(["other", "own"], 1)
        ]
        layers[1]["steps"].append({"step": step, "layer": "other", **parameters})
        recipe = json.dumps({"limen_recipe": 2, "layers": layers})
        command = [str(self.program), "run", "pair.tif", "--recipe", recipe, "--overwrite"]
        outputs = ["--labels", "{layer}.tif", "--table", "{layer}.csv", "--summary", "summary.csv"]
        subprocess.run(command + outputs, check=True, stdout=subprocess.DEVNULL, cwd=self.directory)

    def read_rows(self, name: str = "own") -> list[dict[str, str]]:
        with (self.directory / f"{name}.csv").open() as file:
            return list(csv.DictReader(file))

    def read_labels(self) -> Any:
        return tifffile.imread(self.directory / "own.tif")

    def read_parent_labels(self) -> Any:
        return np.array([0, *(int(row["parent"]) for row in self.read_rows())])[self.read_labels()]


def draw_smooth_noise(shape: tuple[int, int], seed: int) -> Any:
    noise = ndi.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 5)
    return np.interp(noise, (noise.min(), noise.max()), (0, 60000)).astype(np.uint16)


def compare_growth(program: Path, directory: Path) -> Iterator[Comparison]:
    signal, level = draw_smooth_noise((300, 400), 4), 24000
    seed_mask = np.zeros(signal.shape, bool)
    for centre in np.random.default_rng(5).uniform(0, signal.shape, (40, 2)):
        seed_mask[draw.disk(centre, 5, shape=signal.shape)] = True
    seeds, mask = measure.label(seed_mask), (signal >= level) | seed_mask
    limen = LayerPairRunner(program, directory, [seed_mask * np.uint16(level), signal], level)

    paths = graph.MCP_Geometric(np.where(mask, 1.0, np.inf))
    distances = np.stack(
        [paths.find_costs(np.argwhere(seeds == label))[0].copy() for label in range(1, seeds.max() + 1)]
    )
    shortest = distances.min(axis=0)
    for limit in ("unlimited", 20.5):
        limen.run_step("grow-cells", distance=limit)
        parents = limen.read_parent_labels()
        expected = shortest < float(np.inf if limit == "unlimited" else limit)
        yield f"grow-cells distance={limit}, mask", 100 * np.mean((parents > 0) != expected), 0, "% of pixels"
        # Equally near seeds may differ, so compare the lengths of the paths.
        y, x = np.nonzero(parents)
        excess = np.max(distances[parents[y, x] - 1, y, x] - shortest[y, x])
        yield f"grow-cells distance={limit}, path length", excess, 0.02, "at most"
    for boundaries, relief in (("bright", signal), ("dark", 60000 - signal)):
        limen.run_step("grow-cells", method="signal", boundaries=boundaries)
        # Limen floods from all seeds at once, whatever their values.
        expected = segmentation.watershed(relief * ~seed_mask, seeds, connectivity=2, mask=mask)
        mismatch_percent = 100 * np.mean(limen.read_parent_labels() != expected)
        yield f"grow-cells method=signal boundaries={boundaries}", mismatch_percent, 0.5, "% of pixels"


def compare_layer_pair(program: Path, directory: Path, other: Any, own: Any, level: float) -> Iterator[Comparison]:
    limen = LayerPairRunner(program, directory, [other, own], level)
    own_mask, other_mask = own >= level, other >= level
    for step, operation in (("intersect", np.logical_and), ("add", np.logical_or), ("xor", np.logical_xor)):
        limen.run_step(f"{step}-layer")
        mismatch_percent = 100 * np.mean((limen.read_labels() > 0) != operation(own_mask, other_mask))
        yield f"{step}-layer ({own.dtype})", mismatch_percent, 0, "% of pixels"

    limen.run_step("colocalise")
    labels, rows = limen.read_labels(), limen.read_rows()
    own_values, other_values = own.astype(float), other.astype(float)
    objects = [labels == label for label in range(1, len(rows) + 1)]
    columns = {
        "overlap": [measure.intersection_coeff(mask, other_mask) for mask in objects],
        "manders": [measure.manders_coloc_coeff(own_values, other_mask, mask) for mask in objects],
        "pearson": [measure.pearson_corr_coeff(own_values, other_values, mask)[0] for mask in objects],
    }
    for name, expected in columns.items():
        error = np.max(np.abs(np.array([float(row[f"other_{name}"]) for row in rows]) - expected))
        yield f"colocalise, table: {name} ({own.dtype})", error, 1e-6, "at most"
    summary = limen.read_rows("summary")[-1]
    for name, value in {
        "pearson": measure.pearson_corr_coeff(own_values, other_values)[0],
        "manders_m1": measure.manders_coloc_coeff(own_values, other_mask),
        "manders_m2": measure.manders_coloc_coeff(other_values, own_mask),
        "jaccard": measure.intersection_coeff(own_mask | other_mask, own_mask & other_mask),
    }.items():
        yield (
            f"colocalise, summary: {name} ({own.dtype})",
            abs(float(summary[f"other_{name}"]) - value),
            1e-6,
            "at most",
        )


def compare_cell_steps(program: Path, directory: Path) -> Iterator[Comparison]:
    yield from compare_growth(program, directory)
    other = draw_smooth_noise((300, 400), 6)
    own = other // 2 + draw_smooth_noise(other.shape, 7) // 2
    yield from compare_layer_pair(program, directory, other, own, 33000)
    yield from compare_layer_pair(program, directory, other / np.float32(65536), own / np.float32(65536), 0.5)
