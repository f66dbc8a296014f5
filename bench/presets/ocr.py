"""Renders pages, degrades them, and reports how many characters Tesseract misreads after each binarisation."""

import argparse
import difflib
import os
import subprocess
import tempfile
import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

ROOT = Path(__file__).resolve().parents[2]
FONTS = ["DejaVu Serif", "DejaVu Sans"]
METHODS = {
    "document": ["--recipe", "document"],
    "otsu": ["--step", "auto method=otsu foreground=dark"],
    "sauvola": ["--step", "sauvola foreground=dark"],
}
DEGRADATIONS = ["clean", "shadow", "stains", "show-through", "faded", "grain", "all"]
Plane = NDArray[np.float64]


def render_text(lines: list[str], family: str, size: int, blur: float) -> Plane:
    """Ink coverage, from 0 to 1."""
    font = ImageFont.truetype(subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True), size)
    page = Image.new("L", (42 * size, round(1.5 * size * (len(lines) + 2))))
    for row, line in enumerate(lines, 1):
        ImageDraw.Draw(page).text((2 * size, 1.5 * size * row), line, 255, font)
    return np.asarray(page.filter(ImageFilter.GaussianBlur(blur)), np.float64) / 255


def make_smooth_noise(shape: tuple[int, ...], cell_size: int, random: np.random.Generator) -> Plane:
    coarse = random.normal(size=(shape[0] // cell_size + 2, shape[1] // cell_size + 2)).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BICUBIC), np.float64)


def make_degraded_page(
    lines: list[str], family: str, size: int, degradation: str, random: np.random.Generator
) -> Image.Image:
    def get_strength(name: str) -> float:
        return 1.0 if degradation == name else 0.65 if degradation == "all" else 0.0

    ink = render_text(lines, family, size, size / 40)
    verso = np.roll(render_text(lines[::-1], family, size, size / 16)[:, ::-1], size // 2, axis=0)
    illumination = 1 - 0.65 * get_strength("shadow") * np.linspace(0, 1, ink.shape[1])
    stains = 1 - 0.55 * get_strength("stains") * np.clip(2 * make_smooth_noise(ink.shape, 3 * size, random) - 0.5, 0, 1)
    density = 0.8 * (
        1 - 0.7 * get_strength("faded") * np.clip(0.9 + 0.15 * make_smooth_noise(ink.shape, 6 * size, random), 0, 1)
    )
    page = (
        225 * illumination * stains * (1 - density * ink) * (1 - 0.5 * get_strength("show-through") * density * verso)
    )
    page += random.normal(0, 2 + 14 * get_strength("grain"), ink.shape)
    return Image.fromarray(np.clip(page, 0, 255).astype(np.uint8))


def compute_error_percent(page: Path, expected_text: str) -> float:
    command = ["tesseract", str(page), "-", "--psm", "6"]
    output = subprocess.run(command, capture_output=True, check=True, env={**os.environ, "OMP_THREAD_LIMIT": "1"})
    recognized_text = " ".join(output.stdout.decode().split())
    edits = difflib.SequenceMatcher(None, expected_text, recognized_text, autojunk=False).get_opcodes()
    return min(100, 100 * sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal") / len(expected_text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "build/limen")
    parser.add_argument("--sizes", type=int, nargs="+", default=[16, 28, 44], help="font sizes, in pixels")
    options = parser.parse_args()
    lines = textwrap.wrap(" ".join((ROOT / "LICENSE").read_text().split("\n\n")[2].split()), 64)
    random = np.random.default_rng(1)
    print(f"{'% misread':<14}", *(f"{name:>9}" for name in METHODS))
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        scan, result = Path(directory, "scan.png"), Path(directory, "result.png")
        for degradation in DEGRADATIONS:
            errors: dict[str, list[float]] = {name: [] for name in METHODS}
            for index, size in enumerate(options.sizes):
                make_degraded_page(lines, FONTS[index % len(FONTS)], size, degradation, random).save(scan)
                for name, steps in METHODS.items():
                    subprocess.run(
                        [options.program, "run", scan, *steps, "--bitonal", result, "--overwrite"],
                        check=True,
                        stdout=subprocess.DEVNULL,
                    )
                    errors[name].append(compute_error_percent(result, " ".join(lines)))
            rows.append([np.mean(errors[name]) for name in METHODS])
            print(f"{degradation:<14}", *(f"{error:9.1f}" for error in rows[-1]), flush=True)
    print(f"{'mean':<14}", *(f"{error:9.1f}" for error in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
