#!/usr/bin/env python3
"""learnlet's L# beside AALpy's learners, as Markdown tables.

Needs `pip install aalpy==2.0.0`. MODEL is a Mealy machine in DOT, or a random machine written as
mealy:STATES:INPUTS, sparse:STATES:INPUTS or dfa:STATES:INPUTS. A sparse one ignores all but five inputs
in each state. Costs are counted at the simulated system, below any cache.

  exact     resets, inputs and processor time with an oracle that gives a shortest counterexample
  testing   inputs until the model is right when only tests find counterexamples: median of the seeds
  stopping  on how many seeds learnlet's default testing ends with the right model, and at what cost
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from aalpy.base import SUL
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar
from aalpy.oracles import (
    PerfectKnowledgeEqOracle,
    RandomWalkEqOracle,
    RandomWpMethodEqOracle,
)
from aalpy.utils import bisimilar, load_automaton_from_file

ENDLESS = 10**12
LEARNERS = {"lstar": run_Lstar, "kv": run_KV, "lsharp": run_Lsharp}
TESTERS = {
    "wp3": lambda *given: RandomWpMethodEqOracle(*given, expected_length=3, num_tests=ENDLESS),
    "wp10": lambda *given: RandomWpMethodEqOracle(*given, expected_length=10, num_tests=ENDLESS),
    "walk": lambda *given: RandomWalkEqOracle(*given, num_steps=ENDLESS),
}


class OverBudget(Exception):
    pass


class Counted(SUL):
    def __init__(self, machine, budget):
        super().__init__()
        self.machine, self.budget, self.resets, self.inputs = machine, budget, 0, 0

    def pre(self):
        self.resets += 1
        self.machine.reset_to_initial()

    def post(self):
        pass

    def step(self, letter):
        if self.inputs == self.budget:
            raise OverBudget
        self.inputs += letter is not None
        return self.machine.step(letter)


class Model:
    def __init__(self, name, folder, binary, width):
        shape, *size = name.split(":")
        self.kind = "dfa" if shape == "dfa" else "mealy"
        if size:
            self.name, self.path = name, folder / name.replace(":", "_")
            self.path.write_text(random_dot(shape, *map(int, size), random.Random(name)))
        else:
            self.name, self.path = Path(name).stem, Path(name)
        self.plain = self.path
        if '" -> "' in self.path.read_text():
            # AALpy cannot read the names of states in quotes, so it gets the machine as exported.
            saved, self.plain = folder / "plain.model", folder / "plain.dot"
            subprocess.check_output([binary, "automaton", "--target", self.path, "--save", saved])
            self.plain.write_bytes(subprocess.check_output([binary, "export", saved, "--format", "dot"]))
        if width:
            machine = load_automaton_from_file(self.plain, "mealy")
            self.path = self.plain = folder / "wide.dot"
            self.path.write_text(widened_dot(machine, width, random.Random(self.name)))


def widened_dot(machine, width, generator):
    """Each further input acts like an old one, or is ignored. All are then shuffled."""
    old = sorted(machine.get_input_alphabet())
    likes = old + [generator.choice([generator.choice(old), None]) for _ in range(width - len(old))]
    generator.shuffle(likes)
    lines = [f'{state.state_id} [label="{state.state_id}"];' for state in machine.states]
    outputs = {}
    for state in machine.states:
        for letter, like in enumerate(likes):
            output = outputs.setdefault(state.output_fun.get(like), len(outputs))
            target = state.transitions.get(like, state)
            lines.append(f'{state.state_id} -> {target.state_id} [label="i{letter:02}/o{output}"];')
    return digraph(lines, machine.initial_state.state_id)


def digraph(lines, start):
    return "\n".join(["digraph g {", '__start0 [label="", shape=none];', *lines, f'__start0 -> {start} [label=""];', "}\n"])


def random_dot(kind, states, inputs, generator):
    lines = []
    for state in range(states):
        accepts = kind == "dfa" and generator.random() < 0.5
        lines.append(f's{state} [label="s{state}"{", shape=doublecircle" * accepts}];')
    for state in range(states):
        heeded = generator.sample(range(inputs), 5) if kind == "sparse" else range(inputs)
        for letter in range(inputs):
            output = f"/o{generator.randrange(3)}" if kind != "dfa" else ""
            target = generator.randrange(states)
            if letter not in heeded:
                output, target = "/ignored", state
            lines.append(f's{state} -> s{target} [label="i{letter:02}{output}"];')
    return digraph(lines, "s0")


def aalpy(model, learner, tester=None, seed=0, budget=ENDLESS):
    """Resets, inputs and seconds. A tester is stopped as soon as the hypothesis is right."""
    target = load_automaton_from_file(model.plain, model.kind)
    alphabet, system = sorted(target.get_input_alphabet()), Counted(target, budget)
    if tester:
        oracle = TESTERS[tester](alphabet, system)
        test = oracle.find_cex
        oracle.find_cex = lambda guess: None if bisimilar(guess, target) else test(guess)
    else:
        oracle = PerfectKnowledgeEqOracle(alphabet, system, target)
    random.seed(seed)
    start = time.process_time()
    try:
        LEARNERS[learner](alphabet, system, oracle, model.kind, print_level=0)
    except OverBudget:
        pass
    return system.resets, system.inputs, time.process_time() - start


def learnlet(options, model, *arguments):
    """The report, with the whole process's seconds and whether the model is right."""
    saved = options.folder / "learned.model"
    command = [options.learnlet, "automaton", "--target", model.path, "--learner", "lsharp"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    report = json.loads(subprocess.check_output([*command, "--json", "--save", saved, *arguments]))
    report["seconds"] = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    compared = subprocess.run([options.learnlet, "diff", model.path, saved], check=False, capture_output=True)
    report["right"] = compared.returncode == 0
    return report


def tested(options, model):
    seeds = range(options.seeds)
    return [learnlet(options, model, "--oracle", "hads", "--seed", str(seed)) for seed in seeds]


def exact(options, model):
    ours = learnlet(options, model)
    assert ours["right"], model.name
    runs = {learner: aalpy(model, learner) for learner in options.learners}
    resets, inputs, _ = map(min, zip(*runs.values()))
    return {
        "States": ours["states"],
        "Resets": ours["membership_queries"],
        "AALpy's fewest resets": resets,
        "Inputs": ours["symbols"],
        "AALpy's fewest inputs": inputs,
        "ms": 1000 * ours["seconds"],
        **{f"AALpy {learner}, ms": 1000 * run[2] for learner, run in runs.items()},
    }


def testing(options, model):
    runs = tested(options, model)
    found = [run["found_after"]["symbols"] if run["right"] else options.budget for run in runs]
    row = {"learnlet": statistics.median(found)}
    for learner in options.learners:
        for tester in options.testers:
            runs = [aalpy(model, learner, tester, s, options.budget) for s in range(options.seeds)]
            row[f"AALpy {learner}, {tester}"] = statistics.median(run[1] for run in runs)
    return row


def stopping(options, model):
    runs = tested(options, model)
    return {
        f"Right, of {options.seeds}": sum(run["right"] for run in runs),
        "Inputs until right": statistics.median(run["found_after"]["symbols"] for run in runs),
        "Inputs until it stops": statistics.median(run["symbols"] for run in runs),
    }


def print_row(*cells):
    spelled = (cell if isinstance(cell, str) else f"{cell:,.0f}" for cell in cells)
    print("|", " | ".join(spelled), "|", flush=True)


def main():
    # AALpy iterates over sets of strings, whose order must be the same in every run.
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | {"PYTHONHASHSEED": "0"})
    warnings.simplefilter("ignore")
    tables = {table.__name__: table for table in (exact, testing, stopping)}
    names = lambda text: text.split(",")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--table", choices=tables, default="exact")
    parser.add_argument("models", nargs="*", metavar="MODEL", default=["mealy:30:5", "dfa:100:2"])
    parser.add_argument("--learnlet", default=Path(__file__).parents[2] / "target/release/learnlet")
    parser.add_argument("--learners", type=names, default=list(LEARNERS))
    parser.add_argument("--testers", type=names, default=list(TESTERS))
    parser.add_argument("--widen", type=int, metavar="INPUTS", help="give each Mealy machine this many inputs")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--budget", type=int, default=4_000_000, help="where a test run is cut off")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.folder, rows = Path(folder), []
        for model in (Model(name, options.folder, options.learnlet, options.widen) for name in options.models):
            row = tables[options.table](options, model)
            if not rows:
                print_row("Model", *row)
                print("|---|" + "--:|" * len(row))
            print_row(model.name, *row.values())
            rows.append(row.values())
        print_row("In all", *map(sum, zip(*rows)))


if __name__ == "__main__":
    main()
