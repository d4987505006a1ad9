#!/usr/bin/env python3
"""Times the one-mode statistic beside diptest, and the density verbs on files of several sizes.

Needs numpy and diptest. Everything runs on one thread. Times are the least of several runs; those
of the verbs are processor time, reading the file included.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "target/release/learnlet"
ONE_THREAD = {**os.environ, "RAYON_NUM_THREADS": "1"}

PEER = """
import time, timeit, diptest, numpy
values = numpy.random.default_rng(1).normal(size=10**7)
least = lambda job: min(timeit.repeat(job, timer=time.process_time, number=1, repeat=5))
print(least(lambda: diptest.dipstat(values)), least(lambda: numpy.sort(values)))
"""

# A process of its own writes the tables, since a child's peak memory starts at its parent's.
WRITER = """
import sys, numpy
path, rows, columns = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = numpy.random.default_rng(rows)
values = random.normal(size=(rows, columns))
if columns == 1:
    values += random.choice([0, 4, 9], size=(rows, 1))
numpy.savetxt(path, values, fmt="%.9f", delimiter=",")
"""

VERBS = [
    ("levels --mass 0.9 --intervals 4", 1, [300, 10**5, 10**7]),
    ("levels --mass 0.9", 1, [300, 10**5, 10**7]),
    ("modes", 1, [300, 10**4, 10**5, 10**7]),
    ("density", 1, [300, 10**5, 10**7]),
    ("levels --mass 0.9 --shape polygon", 2, [100, 1000]),
    ("levels --mass 0.9 --shape ellipsoid", 5, [300, 10**5, 10**6]),
    ("density", 2, [300, 10**4]),
]


def peer():
    """Seconds for diptest and for NumPy's sort, each with the faster choice of instructions."""
    times = []
    for disabled in ["", "X86_V4 AVX512_ICL AVX512_SPR"]:
        environment = {**os.environ, "NPY_DISABLE_CPU_FEATURES": disabled}
        run = subprocess.run([sys.executable, "-c", PEER], env=environment, capture_output=True)
        if run.returncode == 0:
            times.append([float(word) for word in run.stdout.split()])
    if not times:
        raise SystemExit(run.stderr.decode())
    return [min(column) for column in zip(*times)]


def library(folder):
    """Seconds by case, from criterion's samples."""
    cases = "/10000000$|^two modes/100000$"
    command = ["cargo", "bench", "-q", "--workspace", "--bench", "density", "--"]
    command += ["--warm-up-time", "0.5", "--measurement-time", "1", cases]
    environment = {**ONE_THREAD, "CRITERION_HOME": str(folder)}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(run.stderr)
    times = {}
    for case in sorted(folder.glob("**/new")):
        sample = json.loads((case / "sample.json").read_text())
        name = json.loads((case / "benchmark.json").read_text())["full_id"]
        times[name] = min(time / count for time, count in zip(sample["times"], sample["iters"])) / 1e9
    return times


def verb(words, table):
    """Processor seconds and peak bytes of one run."""
    child = subprocess.Popen([BINARY, *words.split(), table], stdout=subprocess.DEVNULL, env=ONE_THREAD)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"learnlet {words} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main():
    subprocess.run(["cargo", "build", "-q", "--release", "--workspace"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        own, (dip, sort) = library(folder), peer()
        for case, seconds in {**own, "diptest/10000000": dip, "NumPy's sort/10000000": sort}.items():
            print(f"{case:<28}{seconds:9.4f} s")
        print(f"one mode: {dip / own['one mode/10000000']:.1f} times as fast as diptest\n")

        for words, columns, sizes in VERBS:
            for rows in sizes:
                table = folder / f"{rows}x{columns}.csv"
                if not table.exists():
                    subprocess.run([sys.executable, "-c", WRITER, table, str(rows), str(columns)], check=True)
                seconds, peak = min(verb(words, table) for _ in range(3))
                print(f"{words:<38}{rows:>9} x {columns}{seconds:9.3f} s{peak / 1e6:7.0f} MB", flush=True)


if __name__ == "__main__":
    main()
