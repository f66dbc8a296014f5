"""Times Limen's operations and every peer that is installed, on the same scenes, and compares the results.

Other options go to compute_bench; see build/compute_bench --help.
"""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cpu_peers
import gpu_peers
import numpy as np
import stain_peers
from peer import Peer, Scenes

ROOT = Path(__file__).resolve().parents[2]
# Libraries treat the border differently.
MARGIN = 101


def load_array(directory: Path, name: str) -> Any:
    """Returns the array that compute_bench wrote as `name`, or None; see dump.hpp."""
    file = next(directory.glob(f"{name}.*"), None)
    return file and np.fromfile(file, file.suffix[1:])


def load_scenes(directory: Path, shape: tuple[int, int], use_gpu: bool) -> Scenes:
    as_array = importlib.import_module("cupy").asarray if use_gpu else np.asarray
    u16, u8, float32, *rgb = (load_array(directory, name).reshape(shape) for name in ("u16", "u8", "float", *"rgb"))
    masks = {file.stem: as_array(np.fromfile(file, "u1").reshape(shape)) for file in sorted(directory.glob("*.bool"))}
    nuclei, blocks = masks.pop("nuclei"), masks.pop("blocks")
    spots = as_array(load_array(directory, "spots").reshape(shape))
    colours = as_array(np.dstack(rgb))
    return Scenes(as_array(u16), as_array(u8), as_array(float32), colours, nuclei, blocks, masks, spots)


def time_on_cpu(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return 1000 * (time.perf_counter() - start)


def time_on_gpu(run: Callable[[], object]) -> float:
    cuda = importlib.import_module("cupy").cuda
    start, end = cuda.Event(), cuda.Event()
    start.record()
    run()
    end.record()
    end.synchronize()
    return float(cuda.get_elapsed_time(start, end))


def describe_difference(actual: Any, expected: Any, shape: tuple[int, int]) -> str:
    """The dtype of `actual`, Limen's result, identifies the kind of result; see dump.hpp."""
    if expected is None:
        return "not compared"
    expected = np.asarray(expected.get() if hasattr(expected, "get") else expected).ravel()
    if actual.dtype == np.uint64:
        return "same" if np.allclose(actual, expected[: len(actual)], rtol=1e-6, atol=0) else "COUNTS DIFFER"
    if actual.dtype == np.float64:
        same = np.array_equal(np.sort(actual), np.sort(expected))
        return (
            "same"
            if same
            else f"{len(expected)} objects for {len(actual)}, area {expected.sum() / max(actual.sum(), 1) - 1:+.2%}"
        )
    if actual.dtype == np.uint32:
        label_mapping = np.zeros(actual.max() + 1, expected.dtype)
        # The most frequent match, so that a tie at an object's border does not rename the whole object.
        base = int(expected.max()) + 1
        pairs, counts = np.unique(actual.astype(np.int64) * base + expected, return_counts=True)
        pairs = pairs[np.argsort(counts)]
        label_mapping[pairs // base] = pairs % base
        if np.count_nonzero(np.bincount(expected)[1:]) != actual.max():
            return "OBJECTS DIFFER"
        fraction = np.mean(label_mapping[actual] != expected)
        return f"{100 * fraction:.1g}% of labels differ" if fraction else "same"
    if actual.size != shape[0] * shape[1]:
        # A geometry step changed the size. Libraries blend differently at the image's edge.
        return f"{100 * np.mean(np.abs(actual.astype(np.float32) - expected) > 1):.1g}% of pixels differ by over 1"
    inner = tuple(slice(min(MARGIN, side // 3), side - min(MARGIN, side // 3)) for side in shape)
    actual, expected = actual.reshape(shape)[inner], expected.reshape(shape)[inner]
    if actual.dtype == bool:
        fraction = np.mean(actual != (expected != 0))
        return f"{100 * fraction:.1g}% of pixels differ" if fraction else "same"
    max_difference = np.abs(actual.astype(np.float32) - expected).max()
    return f"within {max_difference:.1g}" if max_difference else "same"


def measure_peer(
    peer: Peer, time_call: Callable[[Callable[[], object]], float], actual: Any, shape: Any
) -> tuple[float, str]:
    remarks = describe_difference(actual, peer.convert_output(peer.run()), shape)
    times = [time_call(peer.run)]
    while sum(times) < 200:
        times.append(time_call(peer.run))
    return statistics.median(times), "; ".join(filter(None, [remarks, peer.remark]))


# Peer libraries are optional, and each raises its own exception types for unsupported inputs.
def collect_peers_by_row(scenes: Scenes, use_gpu: bool) -> dict[str, list[tuple[str, Peer]]]:
    peers_by_row = defaultdict(list)
    stain_libraries = stain_peers.GPU_LIBRARIES if use_gpu else stain_peers.CPU_LIBRARIES
    for library, peers in [*(gpu_peers if use_gpu else cpu_peers).LIBRARIES.items(), *stain_libraries.items()]:
        try:
            for peer in peers(scenes):
                peers_by_row[peer.row].append((library, peer))
        except Exception as error:  # noqa: BLE001
            print(f"{library} is unavailable: {error}", file=sys.stderr)
    return peers_by_row


def time_peers(
    peers: list[tuple[str, Peer]], use_gpu: bool, actual: Any, shape: Any
) -> Iterator[tuple[float, str, str]]:
    for library, peer in peers:
        try:
            milliseconds, remarks = measure_peer(peer, time_on_gpu if use_gpu else time_on_cpu, actual, shape)
            yield milliseconds, library, remarks
        except Exception as error:  # noqa: BLE001
            print(f"{library} failed on '{peer.row}': {str(error)[:200]}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/compute_bench")
    parser.add_argument("--rows", default="headline", help="steps, region, radii and masks have no peers")
    parser.add_argument("--every-peer", action="store_true", help="not only the fastest")
    options, forwarded_arguments = parser.parse_known_args()
    os.environ["LIMEN_CUB_PEER"] = str(options.program.resolve().with_name("cub_peer.so"))
    command = [options.program, "--rows", options.rows, *forwarded_arguments]
    if options.rows not in ("headline", "further", "labels", "cells", "stains"):
        sys.exit(subprocess.call(command))

    with tempfile.TemporaryDirectory() as results:
        heading, *rows = subprocess.check_output([*command, "--results", results], text=True).splitlines()
        width, height = (int(side) for side in heading.split("\t")[0].rsplit(",", 1)[1].split("x"))
        use_gpu = not heading.startswith("CPU")
        peers = collect_peers_by_row(load_scenes(Path(results) / "scenes", (height, width), use_gpu), use_gpu)

        print(heading.replace("\t", " "), f"{'peer':>8} {'ms':>9} {'ratio':>6}  its result")
        for row in rows:
            name, limen_ms, *_ = (cell.strip() for cell in row.split("\t"))
            ranked = sorted(time_peers(peers[name], use_gpu, load_array(Path(results), name), (height, width)))
            peer_cells = [
                f"{library:>8} {peer_ms:9.3f} {peer_ms / float(limen_ms):6.1f}  {remarks}"
                for peer_ms, library, remarks in ranked
            ]
            printed_cells = peer_cells if options.every_peer else peer_cells[:1]
            print(row.replace("\t", " "), ("\n" + " " * (len(row) + 1)).join(printed_cells), flush=True)


if __name__ == "__main__":
    main()
