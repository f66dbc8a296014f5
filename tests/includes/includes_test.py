"""Checks the direction of includes between directories, and how many files depend on a filter's header."""

import re
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE_SUFFIXES = {".cpp", ".cu"}
MAX_FILES_PER_FILTER = 19

# A directory may include only itself and those of earlier entries. Directories within one entry are independent.
DIRECTORY_ORDER = [
    ["gpu/core"],
    ["gpu/kernels"],
    ["gpu/ops"],
    ["gpu/algorithms"],
    ["gpu/cpu", "gpu/cuda", "gpu/analysis", "gpu/filters"],
    ["gpu/dispatch", "gpu/recipe"],
    ["gpu/eval"],
    *([f"app/{name}"] for name in ["base", "io", "recipe_io", "tuning", "export", "batch", "cli"]),
    *([f"app/{name}"] for name in ["model", "render", "ui"]),
]
# Dependencies within one entry.
ALLOWED_PAIRS = {("gpu/filters", "gpu/analysis")}
RANKS = {directory: rank for rank, entry in enumerate(DIRECTORY_ORDER) for directory in entry}


def list_files(*directories: str) -> list[str]:
    paths = (path for directory in directories for path in (ROOT / directory).rglob("*"))
    return sorted(str(path.relative_to(ROOT)) for path in paths if path.suffix in {*SOURCE_SUFFIXES, ".hpp", ".cuh"})


@cache
def read_includes(file: str) -> list[str]:
    """The project's headers that `file` includes, with CMake's generated every/*.hpp expanded."""
    includes: list[str] = []
    for name in re.findall(r'^#include "(.+)"', (ROOT / file).read_text(), re.MULTILINE):
        if name.startswith("every/"):
            directory = ROOT / "gpu/filters" / name.removeprefix("every/").removesuffix(".hpp")
            includes += (str(header.relative_to(ROOT)) for header in directory.glob("*.hpp"))
        elif (ROOT / name).exists():
            includes.append(name)
    return includes


@cache
def find_dependencies(file: str) -> frozenset[str]:
    return frozenset(read_includes(file)).union(*map(find_dependencies, read_includes(file)))


def get_directory(file: str) -> str:
    return "/".join(file.split("/")[:2])


def is_allowed(source: str, target: str) -> bool:
    return source == target or (source, target) in ALLOWED_PAIRS or RANKS[target] < RANKS[source]


class IncludesTest(unittest.TestCase):
    def test_directories_include_only_earlier_ones(self) -> None:
        files = [file for file in list_files("gpu", "app") if file.count("/") > 1]
        self.assertEqual({get_directory(file) for file in files}, set(RANKS))
        violations = [
            f"{file} includes {header}"
            for file in files
            for header in read_includes(file)
            if not is_allowed(get_directory(file), get_directory(header))
        ]
        self.assertEqual(violations, [])

    def test_few_files_depend_on_a_filter(self) -> None:
        sources = [file for file in list_files("gpu", "app", "tests", "bench") if Path(file).suffix in SOURCE_SUFFIXES]
        headers = [file for file in list_files("gpu/filters") if "constexpr StepInfo info" in (ROOT / file).read_text()]
        self.assertGreater(len(headers), 20)
        counts = {header: sum(header in find_dependencies(source) for source in sources) for header in headers}
        self.assertEqual({header: count for header, count in counts.items() if count > MAX_FILES_PER_FILTER}, {})


if __name__ == "__main__":
    unittest.main()
