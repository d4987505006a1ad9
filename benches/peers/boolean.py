"""Times `learnlet rules` beside other ways to learn from good rows alone.

    boolean.py LEARNLET [MUSHROOM.csv]

Times are processor seconds on one thread. learnlet's include starting, reading the file and its
held-out test; the peers' cover only the fit, on data that is already in memory. The mushroom table
is UCI's, with a header and with the class (e or p) in its first column.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM

SPLITS = 30


def learnlet(*arguments):
    """The JSON that a command prints, and its processor time."""
    spent = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = spent()
    done = subprocess.run([sys.argv[1], *map(str, arguments), "--json"], check=False, capture_output=True)
    assert done.returncode in (0, 1), done.stderr.decode()
    return json.loads(done.stdout), spent() - before


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def examples_of_a_dnf(generator, variables, terms, count):
    rows = generator.integers(0, 2, (16 * count, variables), dtype=np.uint8)
    good = np.zeros(len(rows), bool)
    for _ in range(terms):
        named = generator.choice(variables, generator.integers(4, 7), replace=False)
        good |= (rows[:, named] == generator.integers(0, 2, len(named))).all(axis=1)
    return pd.DataFrame(rows[good][:count]).add_prefix("x")


def count_unseen(shown, width):
    """Valiant's elimination in NumPy: the patterns of `width` literals that no row shows.

    `shown` has two columns for each variable. The last two literals are one matrix product.
    """
    if width == 2:
        return int(np.triu(shown.T @ shown == 0, 1).sum()) - shown.shape[1] // 2
    later = lambda column: shown[shown[:, column] > 0, column // 2 * 2 + 2 :]
    return sum(count_unseen(later(column), width - 1) for column in range(shown.shape[1] - 2))


def terms(folder):
    print("terms variables rows   learnlet  NumPy, clauses only")
    for count, variables, rows in [(3, 32, 1000), (4, 64, 5000), (4, 64, 50000), (3, 256, 5000)]:
        table = examples_of_a_dnf(np.random.default_rng(1), variables, count, rows)
        table.to_csv(folder / "dnf.csv", index=False)
        report, ours = learnlet("rules", folder / "dnf.csv", "--terms", count)
        shown = np.stack([1 - table.values, table.values], axis=2).reshape(len(table), -1)
        unseen, theirs = timed(lambda: count_unseen(shown.astype(np.float32), count))
        assert report["covered"] == len(table) and unseen > 0
        print(f"{count:5} {variables:9} {len(table):5} {ours:9.3f} {theirs:8.3f}")


def mushroom(folder, path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    is_edible = table.pop(table.columns[0]) == "e"
    one_hot = pd.get_dummies(table)
    poisonous = table.index[~is_edible]
    results = {}
    for seed in range(SPLITS):
        edible = np.random.default_rng(seed).permutation(table.index[is_edible])
        train, others = edible[:2000], edible[2000:]
        model, rows = folder / "mushroom.model", folder / "rows.csv"

        def rejected(index):
            table.loc[index].to_csv(rows, index=False)
            return learnlet("check", model, rows)[0]["rejected"] / len(index)

        table.loc[train].to_csv(rows, index=False)
        _, seconds = learnlet("rules", rows, "--save", model)
        results.setdefault("learnlet", []).append(
            (seconds, 1 - rejected(others), rejected(poisonous))
        )

        # Each detector is asked to give up as few good rows as learnlet does.
        points = lambda index: one_hot.loc[index].to_numpy(float)
        for detector in [
            OneClassSVM(nu=0.005),
            LocalOutlierFactor(novelty=True, contamination=0.005),
            IsolationForest(contamination=0.005, random_state=seed),
        ]:
            training = points(train)
            _, seconds = timed(lambda: detector.fit(training))
            accepted = lambda index: np.mean(detector.predict(points(index)) == 1)
            results.setdefault(type(detector).__name__, []).append(
                (seconds, accepted(others), 1 - accepted(poisonous))
            )

    print(f"\nmushroom, {SPLITS} splits  seconds  edible accepted  poisonous rejected (mean, worst)")
    for name, runs in results.items():
        seconds, *shares = zip(*runs)
        cells = (f"{statistics.mean(share):8.2%}{min(share):8.2%}" for share in shares)
        print(f"{name:20} {statistics.median(seconds):7.4f}", *cells)

    # The default choice looks at every pattern of up to three values.
    _, seconds = timed(lambda: apriori(one_hot.loc[train], min_support=1 / 2000, max_len=3))
    print(f"{'mlxtend apriori':20} {seconds:7.4f}")


with tempfile.TemporaryDirectory() as scratch:
    terms(Path(scratch))
    if len(sys.argv) > 2:
        mushroom(Path(scratch), sys.argv[2])
