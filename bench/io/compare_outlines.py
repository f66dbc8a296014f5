"""Times Limen's outline tracing beside OpenCV's findContours, with holes, on the masks that are given.

Usage: compare_outlines.py BENCH_OUTLINES MASK...
"""

import functools
import importlib
import subprocess
import sys
import timeit

cv2 = importlib.import_module("cv2")


def main() -> None:
    print("| Mask | Objects | Labelling, ms | Tracing, ms | findContours, ms |\n|---|---|---|---|---|")
    for path in sys.argv[2:]:
        labelling, tracing, object_count, _ = subprocess.check_output([sys.argv[1], path], text=True).split()
        mask = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
        find_contours = functools.partial(cv2.findContours, mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        peer_time = 1000 * min(timeit.repeat(find_contours, number=1, repeat=15))
        print(f"| {path} | {object_count} | {float(labelling):.1f} | {float(tracing):.1f} | {peer_time:.1f} |")


if __name__ == "__main__":
    main()
