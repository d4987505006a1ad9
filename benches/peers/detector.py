"""Times the detector beside PyOD's HBOS and river's HalfSpaceTrees, on one column of three modes.

Times are processor seconds on one thread. The peers work on data that is already in memory;
`learnlet watch` starts, reads CSV text, and learns as it goes.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from pyod.models.hbos import HBOS
from river.anomaly import HalfSpaceTrees

LEARNLET = Path(__file__).resolve().parents[2] / "target/release/learnlet"
ROWS = 10_000_000


def fastest(work, clock=time.process_time):
    def once():
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(3))


def children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def report(work, rows, seconds, size=None):
    speed = f"{size / seconds / 1e6:.0f}" if size else ""
    print(f"| {work} | {rows:,} | {seconds:.4f} | {rows / seconds / 1e6:.3f} | {speed} |")


def main():
    generator = np.random.default_rng(1)
    values = generator.normal(generator.choice([5.0, 20.0, 30.0], ROWS), 0.4).round(4)
    print("| Work | Rows | Seconds | Million rows/s | MB/s |\n|---|---|---|---|---|")

    with tempfile.NamedTemporaryFile("w", suffix=".csv") as log:
        for rows in (5_000, ROWS // 10, ROWS):
            Path(log.name).write_text("level\n" + "\n".join(map(str, values[:rows].tolist())) + "\n")
            for flags in ([], ["--scores"]):
                command = [LEARNLET, "watch", log.name, *flags]
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                seconds = fastest(lambda: subprocess.run(command, check=True, **quiet), children)
                report(" ".join(["learnlet watch", *flags]), rows, seconds, os.path.getsize(log.name))

    column = values.reshape(-1, 1)
    hbos = HBOS().fit(column[:1000])
    report("PyOD HBOS, scoring only", ROWS, fastest(lambda: hbos.decision_function(column)))

    def learn_and_score():
        trees = HalfSpaceTrees(seed=1)
        for value in values[:20_000]:
            row = {"level": value / 40}
            trees.score_one(row)
            trees.learn_one(row)

    report("river HalfSpaceTrees, learning and scoring", 20_000, fastest(learn_and_score))


if __name__ == "__main__":
    main()
