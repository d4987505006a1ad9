#!/usr/bin/env python3
"""learnlet's state merging beside AALpy's RPNI, on random traces of random machines, as a Markdown table.

Needs learnlet's Python package and `aalpy==2.0.0`. Both get the traces in memory. Times are processor time
of the one call. learnlet's call learns twice, to report on held-out traces.
Accuracy is the share of 2,000 new traces that get the right verdict, or all the right outputs.
"""

import os

# Idle threads of NumPy would count as processor time.
os.environ.update(OPENBLAS_NUM_THREADS="1")

import argparse
import random
import statistics
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import learnlet
from aalpy.learning_algs import run_RPNI

Word = tuple[str, ...]
CASES = ["dfa:20:2:1000", "dfa:20:5:5000", "dfa:64:2:5000", "dfa:50:3:10000"]
CASES += ["mealy:20:5:300", "mealy:20:10:1000", "mealy:50:5:2000"]


@dataclass
class Target:
    """Uniform transitions, three outputs, and a fair coin for acceptance."""

    kind: str
    edges: dict[tuple[int, str], tuple[int, str]]
    accepting: list[bool]

    def answer(self, word: Word) -> bool | list[str]:
        state, outputs = 0, []
        for letter in word:
            state, output = self.edges[state, letter]
            outputs.append(output)
        return self.accepting[state] if self.kind == "dfa" else outputs

    def steps(self, word: Word) -> Sequence[object]:
        answer = self.answer(word)
        return word if isinstance(answer, bool) else list(zip(word, answer))


def by_learnlet(target: Target, seen: list[Word], new: list[Word]) -> tuple[float, float]:
    traces, labels = list(map(target.steps, seen)), [bool(target.answer(word)) for word in seen]
    began = time.process_time()
    model = learnlet.from_traces(traces, labels if target.kind == "dfa" else None)
    seconds = time.process_time() - began
    rejected = {row for row, _ in model.check(map(target.steps, new)).rejections}
    return seconds, statistics.mean((at not in rejected) == bool(target.answer(word)) for at, word in enumerate(new))


def by_aalpy(target: Target, seen: list[Word], new: list[Word]) -> tuple[float, float]:
    data: dict[Word, Any] = {word: target.answer(word) for word in seen}
    if target.kind == "mealy":
        data = {word[: at + 1]: output for word, outputs in data.items() for at, output in enumerate(outputs)}
    began = time.process_time()
    model = run_RPNI(list(data.items()), target.kind, print_info=False)
    seconds = time.process_time() - began

    def answer(word: Word) -> bool | list[str]:
        state, outputs = model.initial_state, []
        for letter in word:
            if letter not in state.transitions:
                return False
            outputs += [state.output_fun[letter]] if target.kind == "mealy" else []
            state = state.transitions[letter]
        return bool(state.is_accepting) if target.kind == "dfa" else outputs

    return seconds, statistics.mean(answer(word) == target.answer(word) for word in new)


def compare(case: str, seed: int) -> tuple[float, ...]:
    kind, *numbers = case.split(":")
    states, inputs, traces = map(int, numbers)
    draw, letters = random.Random(f"{case} {seed}"), [f"i{number}" for number in range(inputs)]
    edges = {(at, letter): (draw.randrange(states), draw.choice("xyz")) for at in range(states) for letter in letters}
    target = Target(kind, edges, [draw.random() < 0.5 for _ in range(states)])
    words = [tuple(draw.choices(letters, k=draw.randint(1, 20))) for _ in range(traces + 2000)]
    seen, new = words[:traces], words[traces:]
    return *by_learnlet(target, seen, new), *by_aalpy(target, seen, new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(11, 31))
    parser.add_argument("cases", nargs="*", default=CASES, metavar="KIND:STATES:INPUTS:TRACES")
    args = parser.parse_args()
    warnings.simplefilter("ignore", learnlet.Note)
    print("| Kind:states:inputs:traces | ms | AALpy, ms | Times as fast | Accuracy | AALpy |\n|---|--:|--:|--:|--:|--:|")
    for case in args.cases:
        runs = [compare(case, seed) for seed in args.seeds]
        ours, accuracy, theirs, their_accuracy = map(statistics.mean, zip(*runs))
        times = f"{ours * 1e3:,.1f} | {theirs * 1e3:,.0f} | {theirs / ours:.0f}"
        print(f"| {case} | {times} | {accuracy:.3f} | {their_accuracy:.3f} |", flush=True)


if __name__ == "__main__":
    main()
