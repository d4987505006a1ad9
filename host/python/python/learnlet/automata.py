"""Automata from a system that can be asked, from a known target, or from logged traces."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Literal, Protocol

from . import _data, _native
from ._data import Data, Path, Trace
from .errors import LearnletError
from .model import Model


class System(Protocol):
    """Something with a hidden state."""

    def reset(self) -> object:
        """Goes back to the start. For every kind but a Mealy machine, it returns the output there."""

    def step(self, input: Any, /) -> object:
        """Takes one input, and returns its output."""


class _Function:
    """A function of whole words, as a system."""

    def __init__(self, function: Callable[[tuple[Any, ...]], object], is_mealy: bool) -> None:
        # Learners walk the same prefixes again and again.
        self._answer, self._is_mealy = lru_cache(maxsize=1 << 16)(function), is_mealy
        self._word: tuple[Any, ...] = ()

    def reset(self) -> object:
        self._word = ()
        return None if self._is_mealy else self._answer(())

    def step(self, input: Any, /) -> object:
        self._word += (input,)
        return self._answer(self._word)


class _Aalpy:
    """One of AALpy's systems under learning."""

    def __init__(self, system: Any, is_mealy: bool) -> None:
        self._system, self._is_mealy, self._is_started = system, is_mealy, False
        self.step = system.step

    def reset(self) -> object:
        self.close()
        self._system.pre()
        self._is_started = True
        return None if self._is_mealy else self.step(None)

    def close(self) -> None:
        if self._is_started:
            self._is_started = False
            self._system.post()


def automaton(
    source: System | Callable[[tuple[Any, ...]], object] | Model | Path | None = None,
    inputs: Iterable[object] | None = None,
    *,
    regex: str | None = None,
    formula: str | None = None,
    tree: str | None = None,
    kind: Literal["dfa", "nfa", "ufa", "afa", "weighted", "mealy", "moore"] | None = None,
    learner: str | None = None,
    oracle: str | None = None,
    prime: int | None = None,
    extra_states: int | None = None,
    effort: float | None = None,
    tests: int | None = None,
    mean_length: int | None = None,
    epsilon: float | None = None,
    delta: float | None = None,
    max_states: int | None = None,
    max_inputs: int | None = None,
    max_resets: int | None = None,
    initial_output: str | None = None,
    journal: Path | None = None,
    seed: int = 0,
) -> Model:
    """Learns an automaton by asking a source. The options and their defaults are those of ``learnlet automaton``.

    Args:
        source: An object with ``reset()`` and ``step(input)``, or one of AALpy's SULs, which gives a Mealy machine by
            default. Or a function from a tuple of inputs to the last output, which gives a DFA by default. Or a known
            automaton: a `Model`, a diagram in DOT, or the path of one. Outputs are compared as strings.
        inputs: What an object or a function may be given. The model knows each by its string.
        regex: A regular expression to learn, in place of a source.
        formula: A DNF such as ``x1 & !x3 | x2`` to learn as a weighted automaton.
        tree: A decision tree such as ``x1 ? (x3 ? 0 : 1) : 0`` to learn as one.
        kind: What to learn.
        learner: ``lstar``, ``nlstar``, ``ulstar``, ``alstar``, ``alstarstar``, ``hankel`` or ``lsharp``.
        oracle: How a hypothesis is tested: ``exact``, ``random``, ``pac``, ``hads``, ``w`` or ``wp``.
        prime: The weights are the integers modulo this.
        extra_states: Conformance tests find every fault of a system with up to this many more states than the model.
        effort: A factor on the random tests that come before those.
        tests: The words on which the ``random`` oracle tries each hypothesis.
        mean_length: The mean length of random words.
        epsilon: The share of random words on which the result of the ``pac`` oracle may be wrong.
        delta: The probability that it is wrong on more.
        max_states: The most states.
        max_inputs: Stop after this many inputs, with the best model so far.
        max_resets: Stop after this many resets.
        initial_output: The output before any input, in place of what ``reset`` returns.
        journal: A file that keeps every answer, so that a later run asks nothing that it holds.
        seed: The seed of the random tests.

    An exception in the source passes through. A model of an object or a function is tested, and never proven.
    """
    inputs = None if inputs is None else list(inputs)
    options = locals() | {"inputs": None if inputs is None else _data.names(inputs)}
    given = {"regex": regex, "formula": formula, "tree": tree}
    texts = {syntax: text for syntax, text in given.items() if text is not None}
    if len(texts) + (source is not None) != 1:
        raise LearnletError("give one of a source, a regex, a formula and a tree")
    if isinstance(source, Model):
        texts = {"diagram": source.export("dot")}
    elif isinstance(source, (str, os.PathLike)):
        texts = {"diagram" if isinstance(source, str) and "{" in source else "file": os.fspath(source)}
    for syntax, text in texts.items():
        return Model(*_native.from_text(syntax, text, options))

    if not (hasattr(source, "step") or callable(source)):
        raise LearnletError(f"the source must be a function or have a step method, but it is of type {type(source).__name__}")
    if not inputs:
        raise LearnletError("an object or a function needs a list of inputs")
    is_open = kind is None and prime is None and learner in (None, "lsharp")
    system: Any = source
    if not hasattr(source, "step"):
        system = _Function(system, is_mealy=kind == "mealy")
        options["kind"] = "dfa" if is_open else kind
    elif not hasattr(source, "reset"):
        system = _Aalpy(source, is_mealy=kind == "mealy" or is_open)
    try:
        return Model(*_native.from_system(system.reset, system.step, inputs, options))
    finally:
        if isinstance(system, _Aalpy):
            system.close()


def from_traces(
    traces: Iterable[Trace] | Data,
    labels: Iterable[bool] | str | None = None,
    *,
    kind: Literal["monitor", "dfa", "mealy"] | None = None,
    false_alarms: float | None = None,
    max_states: int | None = None,
    id: str | None = None,
    event: str | None = None,
    output: str | None = None,
    seed: int = 0,
) -> Model:
    """Learns from logged traces, as ``learnlet automaton --traces`` does.

    Good traces give a monitor. Good and bad ones give a DFA, and traces of (input, output) pairs a Mealy machine.

    Args:
        traces: A list of traces, a DataFrame with a row for each event, or the path of a file. A trace is a list of
            events. Strings are split into words if any has a space, and otherwise into letters.
        labels: Whether each trace is good, or the column that says so.
        kind: What to learn, in place of what the traces suggest.
        false_alarms: About the share of good traces that a monitor may reject for their order.
        max_states: The most states of a DFA or a Mealy machine.
        id: The column that says which trace a row belongs to. By default it is found by its name.
        event: The column of events, or of inputs.
        output: The column of outputs.
        seed: The seed that chooses the traces to hold out for the report.
    """
    options, given = locals(), traces
    if _data.is_table(traces) != isinstance(labels, str) and labels is not None:
        raise LearnletError("the labels of a list of traces are a list, and those of a table are the name of a column")
    if labels is None and _data.is_table(traces) or isinstance(labels, str):
        return Model(*_native.from_traces(_data.table(given), options))
    return Model(*_native.from_traces(_data.traces(given, labels), options | {"labels": None}))  # type: ignore[arg-type]
