#!/usr/bin/env python3
"""Prints detection quality on labelled recordings against RAM, for learnlet and for emlearn.

    series.py LEARNLET JUDGE FOLDER

`benches/peers/run series FOLDER` calls this. FOLDER has the folders tsb, ucr and machines, with a NumPy
archive for each series: `table` (rows by channels), `training` (a number of rows), `faults` (the first and
last row of each) and `window` (the longest buffer for VUS-PR). No detector sees the labels.
"""

import ctypes
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import emlearn
import numpy as np
from series_scores import FIGURES, Judged, Series
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

COMPONENTS = 3
WINDOWS = (1, 4, 8, 16)
MOST_TRAINING_ROWS = 20_000
# As for learnlet, an alarm is raised anew after this many calm rows.
CALM_ROWS = 128

# A detector's name, the bytes of RAM that it takes for a channel, and its verdicts.
Result = tuple[str, int, Judged]


def by_learnlet(series: Series, scratch: Path, learnlet: str, judge: str) -> Iterator[Result]:
    """The host chooses the integer units, and the device's code judges."""
    lines = [",".join(f"c{channel}" for channel in range(series.table.shape[1]))]
    lines += map(",".join, series.table.astype(str).tolist())
    readings, training = scratch / "readings", str(series.training)
    watch = [learnlet, "watch", "-", "--train", training, "--readings", readings]
    subprocess.run(watch, input="\n".join(lines) + "\n", text=True, check=True, capture_output=True)
    output = subprocess.run([judge, training], input=readings.read_bytes(), check=True, capture_output=True).stdout
    for words in np.frombuffer(output, "<u4").reshape(-1, 1 + 3 * len(series.table)):
        score, alarm, raised = words[1:].reshape(-1, 3).T
        yield "learnlet", int(words[0]), Judged(score.astype(float), alarm == 1, raised == 1)


def emlearn_scores(mixture: GaussianMixture, values: np.ndarray, library: Path) -> np.ndarray:
    """The log-likelihood of each window of `values`, from the C that emlearn writes."""
    width, channels = mixture.n_features_in_, values.shape[1]
    source = f"""#include <stdbool.h>
        #include <stdint.h>
        {emlearn.convert(mixture).save(name="mixture")}
        void score_all(const float *values, int count, float *scores) {{
            float parts[{COMPONENTS}];
            for (int i = 0; i < count; i++) mixture_score(values + i * {channels}, {width}, parts, scores + i);
        }}"""
    compiler = ["cc", "-O2", "-w", "-shared", "-fPIC", f"-I{emlearn.includedir}", "-xc", "-", "-lm", "-o", library]
    subprocess.run(compiler, input=source, text=True, check=True)
    scores = np.zeros(len(values) - width // channels + 1, np.float32)
    ctypes.CDLL(library).score_all(values.ctypes, len(scores), scores.ctypes)
    return scores


def by_emlearn(series: Series, scratch: Path) -> Iterator[Result]:
    """A mixture over the latest rows, trained on the host. It alarms beyond its worst score in training."""
    known = series.table[: series.training].astype(float)
    spread = np.where(known.std(0) > 0, known.std(0), 1)
    values = np.ascontiguousarray((series.table - known.mean(0)) / spread, np.float32)
    for window in WINDOWS:
        windows = np.lib.stride_tricks.sliding_window_view(values[: series.training], window, axis=0)
        features = windows.transpose(0, 2, 1).reshape(len(windows), -1).astype(float)
        mixture = GaussianMixture(COMPONENTS, random_state=0).fit(features[:: 1 + len(features) // MOST_TRAINING_ROWS])
        likelihood = emlearn_scores(mixture, values, scratch / f"mixture-{window}.so")
        surprise = np.r_[np.full(window - 1, -np.inf), np.nan_to_num(-likelihood, nan=np.inf)]
        alarm = surprise > surprise[: series.training].max()
        rows, raised = np.flatnonzero(alarm), np.zeros_like(alarm)
        raised[rows[np.diff(rows, prepend=-2 * CALM_ROWS) > CALM_ROWS]] = True
        surprise[: series.training] = -np.inf
        # Only the window is in RAM. Each component's mean, precisions, weight and determinant are constants.
        constants = 4 * COMPONENTS * (window + window**2 + 2)
        yield f"emlearn, window of {window}, with {constants:,} B of constants", 4 * window, Judged(surprise, alarm, raised)


def measure(learnlet: str, judge: str, path: Path) -> list[tuple[str, int, str, float]]:
    """Each detector's name and RAM, with the title and value of each figure on one series."""
    np.seterr(all="ignore")  # Importing emlearn makes an underflow an error.
    warnings.simplefilter("ignore", ConvergenceWarning)
    series = Series.read(path)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        results = [*by_learnlet(series, Path(scratch), learnlet, judge), *by_emlearn(series, Path(scratch))]
    figures = [figure for figure in FIGURES if figure.suite == path.parent.name]
    return [(name, ram, it.title, it.measure(series, judged)) for name, ram, judged in results for it in figures]


def main(learnlet: str, judge: str, folder: str) -> None:
    paths: list[Path] = []
    for suite in dict.fromkeys(figure.suite for figure in FIGURES):
        found = sorted(Path(folder, suite).glob("*.npz"))
        if not found:
            sys.exit(f"there is no series in {Path(folder, suite)}")
        print(f"{suite}: {len(found)} series", file=sys.stderr)
        paths += found
    values: dict[tuple[str, int], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ProcessPoolExecutor() as pool:
        for name, ram, title, value in chain.from_iterable(pool.map(partial(measure, learnlet, judge), paths)):
            values[name, ram][title].append(value)

    print("| Detector | RAM |", " | ".join(figure.title for figure in FIGURES), "|")
    print("|---|--:|" + "--:|" * len(FIGURES))
    for (name, ram), figures in values.items():
        cells = (format(np.nanmean(figures[figure.title]), figure.style) for figure in FIGURES)
        print(f"| {name} | {ram:,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
