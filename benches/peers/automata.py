#!/usr/bin/env python3
"""learnlet's L* beside AALpy's on random DFAs, as a Markdown table.

Needs `pip install aalpy==2.0.0`. Both add one suffix for each counterexample, get a shortest
counterexample from an oracle that sees the target, and are counted below their caches. Times are
processor time. learnlet's is its whole process, reading the DOT file included; AALpy's is
`run_Lstar` alone, and then with the loading of the same file.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_Lstar
from aalpy.utils import load_automaton_from_file


class Counted(SUL):
    def __init__(self, dfa):
        super().__init__()
        self.dfa, self.resets, self.symbols = dfa, 0, 0

    def pre(self):
        self.resets += 1
        self.dfa.reset_to_initial()

    def post(self):
        pass

    def step(self, letter):
        self.symbols += letter is not None
        return self.dfa.step(letter)


class Shortest(Oracle):
    """Breadth first over pairs of states, which is faster than AALpy's own exact oracle."""

    rounds = 0

    def __init__(self, alphabet, system):
        super().__init__(alphabet, system)
        self.start = system.dfa.initial_state

    def find_cex(self, hypothesis):
        self.rounds += 1
        queue = [(hypothesis.initial_state, self.start, ())]
        seen = {queue[0][:2]}
        for guess, truth, word in queue:
            if guess.is_accepting != truth.is_accepting:
                return word
            for letter in self.alphabet:
                pair = guess.transitions[letter], truth.transitions[letter]
                if pair not in seen:
                    seen.add(pair)
                    queue.append((*pair, (*word, letter)))
        return None


def random_dfa(states, inputs, seed):
    """Uniform transitions around a random spanning tree, and a fair coin for acceptance."""
    draw = random.Random(seed)
    edges, free = {}, [(0, letter) for letter in range(inputs)]
    for state in range(1, states):
        edges[free.pop(draw.randrange(len(free)))] = state
        free += [(state, letter) for letter in range(inputs)]
    edges.update((edge, draw.randrange(states)) for edge in free)
    shapes = [draw.choice(["circle", "doublecircle"]) for _ in range(states)]
    lines = [f's{state} [label="s{state}", shape={shape}];' for state, shape in enumerate(shapes)]
    lines += [f's{s} -> s{to} [label="i{letter}"];' for (s, letter), to in sorted(edges.items())]
    lines += ['__start0 [label="", shape=none];', '__start0 -> s0 [label=""];']
    return "\n".join(["digraph g {", *lines, "}\n"])


def by_learnlet(binary, path):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [binary, "automaton", "--target", path, "--learner", "lstar", "--json"]
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return report, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    reports, times = zip(*(once() for _ in range(5)))
    keys = "states", "membership_queries", "symbols", "equivalence_queries"
    return *(reports[0][key] for key in keys), statistics.median(times)


def by_aalpy(path):
    began = time.process_time()
    system = Counted(load_automaton_from_file(path, "dfa"))
    alphabet = sorted(system.dfa.get_input_alphabet())
    oracle = Shortest(alphabet, system)
    loaded = time.process_time()
    learned = run_Lstar(alphabet, system, oracle, "dfa", cex_processing="rs", print_level=0)
    ended = time.process_time()
    costs = system.resets, system.symbols, oracle.rounds
    return learned.size, *costs, ended - loaded, ended - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learnlet", default="target/release/learnlet")
    parser.add_argument("--states", type=int, default=1000)
    parser.add_argument("--inputs", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--write", metavar="FILE", help="only write the first seed's DFA")
    args = parser.parse_args()
    if args.write:
        Path(args.write).write_text(random_dfa(args.states, args.inputs, 0))
        return

    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "target.dot")
        for seed in range(args.seeds):
            path.write_text(random_dfa(args.states, args.inputs, seed))
            ours.append(by_learnlet(args.learnlet, path))
            theirs.append(by_aalpy(path))
            if ours[-1][0] != theirs[-1][0]:
                raise SystemExit(f"seed {seed}: {ours[-1][0]} states against {theirs[-1][0]}")

    print("| Mean of the seeds | Membership queries | Symbols | Equivalence queries | Time |")
    print("|---|---|---|---|---|")
    for name, runs in ("learnlet", ours), ("AALpy", theirs):
        _, queries, symbols, rounds, *times = map(statistics.mean, zip(*runs))
        shown = ", loaded ".join(f"{1000 * seconds:,.0f} ms" for seconds in times)
        print(f"| {name} | {queries:,.0f} | {symbols:,.0f} | {rounds:.1f} | {shown} |")
    fewer = sum(own[1] <= other[1] for own, other in zip(ours, theirs))
    ratio = sum(other[4] for other in theirs) / sum(own[4] for own in ours)
    print(f"\n{ratio:.0f} times as fast; no more membership queries on {fewer} of {args.seeds} seeds")


if __name__ == "__main__":
    main()
