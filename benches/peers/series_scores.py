"""How well a detector's verdicts on a recording match its labels."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# A report counts for a fault if it is no more than this many rows from it.
REACH = 100
THRESHOLDS = 250


@dataclass
class Series:
    table: np.ndarray
    training: int
    window: int
    starts: np.ndarray
    ends: np.ndarray

    @staticmethod
    def read(path: Path) -> "Series":
        with np.load(path) as file:
            starts, ends = file["faults"].reshape(-1, 2).T
            return Series(file["table"], int(file["training"]), int(file["window"]), starts, ends)


@dataclass
class Judged:
    score: np.ndarray
    alarm: np.ndarray
    raised: np.ndarray


def joined(starts: np.ndarray, ends: np.ndarray, gap: int) -> list[tuple[int, int]]:
    """The ranges, with those that are no more than `gap` apart made one."""
    ranges: list[tuple[int, int]] = []
    for start, end in zip(starts, ends, strict=True):
        ranges.append((ranges.pop()[0] if ranges and start - ranges[-1][1] <= gap else start, end))
    return ranges


def nearest_two_faults(series: Series, rows: np.ndarray) -> np.ndarray:
    """How far each healthy row is from its nearest fault, and from the next nearest."""
    ends, starts = np.r_[-np.inf, -np.inf, series.ends], np.r_[series.starts, np.inf, np.inf]
    passed = np.searchsorted(series.ends, rows)
    distances = [rows - ends[passed], rows - ends[passed + 1], starts[passed] - rows, starts[passed + 1] - rows]
    return np.sort(distances, axis=0)[:2]


def vus_pr(series: Series, judged: Judged) -> float:
    """The area under the range-based precision-recall curve, averaged over the lengths of a buffer around
    each fault in which a row earns partial credit (Paparrizos and others 2022)."""
    length = len(judged.score)
    thresholds = np.sort(judged.score)[length - 1 - np.linspace(0, length - 1, THRESHOLDS).astype(int)]
    # The first threshold, from the highest down, at which each row is flagged.
    step = THRESHOLDS - np.searchsorted(thresholds[::-1], judged.score, side="right")

    def by_threshold(steps: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.cumsum(np.bincount(steps, weights, minlength=THRESHOLDS))

    is_faulty = np.zeros(length, bool)
    for start, end in zip(series.starts, series.ends, strict=True):
        is_faulty[start : end + 1] = True
    healthy = np.flatnonzero(~is_faulty)
    distances = nearest_two_faults(series, healthy)
    is_near = distances[0] <= series.window // 2
    (nearest, second), near_steps = distances[:, is_near], step[healthy[is_near]]
    flagged, hits = by_threshold(step), by_threshold(step[is_faulty])

    def area(buffer: int) -> float:
        half = buffer // 2
        # Credits add up to at most 1, which any two of them reach.
        one_credit = np.sqrt(np.maximum(0, 1 - nearest / max(buffer, 1)))
        partial = by_threshold(near_steps, np.select([second <= half, nearest <= half], [1, one_credit]))
        ranges = joined(np.maximum(series.starts - half, 0), series.ends + half, 0)
        found = by_threshold(np.array([step[start : end + 1].min() for start, end in ranges])) / len(ranges)
        recall = found * np.minimum(1, (hits + partial) / (is_faulty.sum() + partial / 2))
        return np.sum(np.diff(recall, prepend=0) * (hits + partial) / flagged)

    return float(np.mean([area(buffer) for buffer in range(series.window + 1)]))


def event_f1(series: Series, judged: Judged) -> float:
    """The F1 of faults that are reported, against reports that are near no fault."""
    is_judged = series.ends >= series.training
    faults = joined(series.starts[is_judged], series.ends[is_judged], REACH)
    reports = np.flatnonzero(judged.raised)
    near = [set(reports[(start - REACH <= reports) & (reports <= end + REACH)]) for start, end in faults]
    found, false = sum(map(bool, near)), len(reports) - len(set().union(*near))
    return 2 * found / (len(faults) + found + false) if faults else np.nan


def top_on_fault(series: Series, judged: Judged) -> float:
    scores = judged.score[series.training :]
    top = series.training + np.argmax(scores)
    return float(scores.max() > scores.min() and series.starts[0] - REACH <= top <= series.ends[0] + REACH)


def fault_rows_in_alarm(series: Series, judged: Judged) -> float:
    """The one fault lasts to the end, and its first tenth is allowed for noticing it."""
    fault = judged.alarm[series.starts[0] :]
    return fault[len(fault) // 10 :].mean()


def false_alarms(series: Series, judged: Judged) -> float:
    return judged.raised[: series.starts[0]].sum()


@dataclass
class Figure:
    suite: str
    title: str
    measure: Callable[[Series, Judged], float]
    style: str = ".2f"


FIGURES = (
    Figure("tsb", "TSB-AD: VUS-PR", vus_pr),
    Figure("tsb", "TSB-AD: event F1", event_f1),
    Figure("ucr", "UCR: top score on the fault", top_on_fault),
    Figure("ucr", "UCR: event F1", event_f1),
    Figure("machines", "Machines: fault rows in alarm", fault_rows_in_alarm, ".0%"),
    Figure("machines", "Machines: false alarms each", false_alarms, ".1f"),
)
