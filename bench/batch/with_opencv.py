#!/usr/bin/env python3
"""The benchmark's two batches as an OpenCV user would write them, with a process for each core.

Usage: with_opencv.py fields|scans INPUT_DIRECTORY OUTPUT_DIRECTORY
"""

import multiprocessing
import os
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np

DISK = (np.hypot(*np.ogrid[-2:3, -2:3]) <= 2).astype(np.uint8)


def count_nuclei(output_directory: Path, path: Path) -> str:
    """Writes the labels and returns the rows of the table."""
    image = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    blurred = cv2.GaussianBlur(image, (17, 17), 2)
    bright = cv2.threshold(blurred, 0, 1, cv2.THRESH_OTSU)[1].astype(np.uint8)
    mask = cv2.morphologyEx(bright, cv2.MORPH_OPEN, DISK)
    count, labels, stats, centroids = cv2.connectedComponentsWithStats(mask, ltype=cv2.CV_16U)
    cv2.imwrite(str(output_directory / f"{path.stem}.tif"), labels)
    foreground = mask.view(bool)
    means = np.bincount(labels[foreground], image[foreground], count) / stats[:, cv2.CC_STAT_AREA]
    objects = zip(range(1, count), stats[1:].tolist(), centroids[1:].tolist(), means[1:].tolist(), strict=True)
    return "".join(
        f"{path},{number},{area},{cx:.9g},{cy:.9g},{x},{y},{width},{height},{mean:.9g}\n"
        for number, (x, y, width, height, area), (cx, cy), mean in objects
    )


def binarize_page(output_directory: Path, path: Path) -> str:
    page = cv2.ximgproc.niBlackThreshold(
        np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)),
        255,
        cv2.THRESH_BINARY,
        51,
        0.2,
        binarizationMethod=cv2.ximgproc.BINARIZATION_SAUVOLA,
        r=128,
    )
    cv2.imwrite(str(output_directory / f"{path.stem}.png"), page, [cv2.IMWRITE_PNG_BILEVEL, 1])
    return ""


def main() -> None:
    job, source, output_directory = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    files = sorted(source.iterdir())
    cv2.setNumThreads(1)
    with multiprocessing.Pool(len(os.sched_getaffinity(0))) as pool:
        if job == "scans":
            pool.map(partial(binarize_page, output_directory), files, chunksize=1)
            return
        with open(output_directory / "objects.csv", "w") as table:
            table.write("file,object,area,centroid_x,centroid_y,box_x,box_y,box_width,box_height,mean\n")
            table.writelines(pool.imap(partial(count_nuclei, output_directory), files, chunksize=10))


if __name__ == "__main__":
    main()
