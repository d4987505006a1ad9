#!/usr/bin/env python3
"""Scores `learnlet watch` on NAB or SKAB, given a checkout of either.

    public_sets.py nab|skab FOLDER [WATCH OPTION]...

NAB is scored by its standard profile (Lavin and Ahmad 2015), SKAB by the F1 over all rows.
"""

import csv
import itertools
import json
import math
import subprocess
import sys
from pathlib import Path

LEARNLET = Path(__file__).resolve().parents[1] / "target/release/learnlet"


def watch(path, *options):
    """For each row of the file: its score, whether it is in alarm, and whether that is raised."""
    command = [LEARNLET, "watch", path, "--scores", *map(str, options), *sys.argv[3:]]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return [(float(score), alarm == "1", raised == "1") for _, score, alarm, raised in csv.reader(lines[1:])]


def worth(position):
    """NAB's weight of a report, by its distance past a window's end in widths of that window."""
    return -1.0 if position > 3 else math.tanh(-2.5 * position)


def nab_total(series, threshold):
    total = 0.0
    for reports, windows in series:
        rows = [row for row, score in reports if score >= threshold]
        for first, last in windows:
            hits = [row for row in rows if first <= row <= last]
            total += worth((hits[0] - last - 1) / (last - first + 1)) / worth(-1) if hits else -1
        for row in rows:
            first, last = max((window for window in windows if window[0] <= row), default=(None, None))
            if first is None:
                total -= 0.11
            elif row > last:
                total += 0.11 * worth((row - last) / (last - first))
    count = sum(len(windows) for _, windows in series)
    return 100 * (total + count) / (2 * count)


def nab(folder):
    series = []
    for name, spans in json.loads((folder / "labels/combined_windows.json").read_text()).items():
        path = folder / "data" / name
        times = [row[0] for row in csv.reader(path.open())][1:]
        judged = watch(path, "--train", min(750, len(times) * 15 // 100))
        reports = [(row, score) for row, (score, _, raised) in enumerate(judged) if raised]
        series.append((reports, [tuple(times.index(end.split(".")[0]) for end in span) for span in spans]))
    best = max(nab_total(series, score) for reports, _ in series for _, score in reports)
    print(f"NAB: {best:.1f} at the best threshold, {nab_total(series, 0):.1f} with every alarm counted")


def skab(folder):
    outcomes = []
    for path in folder.glob("data/*/[0-9]*.csv"):
        rows = list(csv.DictReader(path.open(), delimiter=";"))
        sensors = [name for name in rows[0] if name not in ("datetime", "anomaly", "changepoint")]
        judged = watch(path, "--train", 400, "--freeze", *itertools.chain(*(("--column", s) for s in sensors)))
        outcomes += [(alarm, float(row["anomaly"]) == 1) for (_, alarm, _), row in zip(judged, rows)][400:]
    found, false, missed, quiet = map(outcomes.count, [(True, True), (True, False), (False, True), (False, False)])
    f1 = 2 * found / (2 * found + false + missed)
    print(f"SKAB: F1 {f1:.3f}, {false / (false + quiet):.1%} false alarms, {missed / (missed + found):.1%} missed")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("nab", "skab"):
        sys.exit(__doc__)
    {"nab": nab, "skab": skab}[sys.argv[1]](Path(sys.argv[2]))
