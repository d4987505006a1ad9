"""A model of any kind, and all that can be done with one."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, Iterable
from typing import Any, Literal

from . import _data, _native
from ._data import Data, Path, Trace
from .errors import LearnletError
from .report import Report

_OF_TRACES = ("acceptor", "weighted", "transducer", "traces")


class Checked(Report):
    """What `Model.check` found. `rows` and `rejected` are counts."""

    #: For each rejection, the position of its row or trace, from 0, and the reason.
    #: A detector has one for each alarm that it raises.
    rejections: list[tuple[int, str]]

    def __init__(self, totals: _native.Report, rejections: str) -> None:
        super().__init__(totals)
        self.rejections = [(it["row"] - 1, it["reason"]) for it in json.loads(rejections)]


class Model:
    """A detector, a level set, rules, an automaton or a monitor of traces.

    It prints as ``learnlet show`` describes it, draws itself in a notebook, and can be pickled.
    """

    #: How it was learned and how far it can be trusted, unless it came from a file.
    report: Report | None

    def __init__(self, native: _native.Model, report: _native.Report | None = None) -> None:
        self._native = native
        self.report = None if report is None else Report(report)

    @staticmethod
    def open(path: Path, *, units: Path | None = None) -> Model:
        """Reads a model file, a dump of a device's flash, or a state diagram in DOT.

        A dump is in the device's counts, unless `units` is the model that the device's detector was exported from.
        """
        return Model(_native.Model.open(path, units))

    @staticmethod
    def from_bytes(content: bytes) -> Model:
        """Reads what `to_bytes` gave."""
        return Model(_native.Model.from_bytes(content))

    @staticmethod
    def from_dot(text: str) -> Model:
        """The automaton in a state diagram."""
        return Model(_native.Model.from_dot(text))

    @staticmethod
    def merge(paths: Iterable[Path], *, units: Path | None = None) -> Model:
        """One detector that accepts all that the saved ones do. Those from devices take their `units` from a model."""
        return Model(*_native.Model.merge(list(paths), units))

    @property
    def kind(self) -> str:
        """``detector``, ``levels``, ``rules``, ``acceptor``, ``weighted``, ``transducer`` or ``traces``."""
        return self._native.kind()

    def save(self, path: Path) -> None:
        """Replaces a file with this model, atomically. The command line and the firmware read it."""
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return self._native.to_bytes()

    def describe(self) -> Report:
        """What the model holds, and what it needs on a device."""
        return Report(self._native.describe())

    def check(self, data: Data | Iterable[Trace]) -> Checked:
        """Judges rows or, for an automaton or a monitor, traces. A detector learns nothing from them."""
        given: Any = data
        is_list = self.kind in _OF_TRACES and not _data.is_table(given)
        return Checked(*self._native.check(_data.traces(given) if is_list else _data.table(given)))

    def run(self, word: Iterable[object]) -> bool | int | list[str]:
        """What an automaton says of some inputs: its verdict, its weight, or its outputs.

        Those of a Moore machine start with the one before any input.
        """
        return self._native.run([str(input) for input in word])

    def sample(self, count: int = 10, *, seed: int = 0) -> str:
        """Rows or traces that the model accepts, as the text of a file that it can check."""
        return self._native.sample(count, seed)

    def diff(self, other: Model, *, count: int = 5) -> Report:
        """Up to `count` inputs on which two models differ. The report's `equivalent` says if there are none."""
        return Report(self._native.diff(other._native, count))

    def export(self, format: Literal["c", "rust", "dot"], *, name: str = "learnlet", keep_learning: bool = False) -> str:
        """The model as source code for firmware, or an automaton as DOT.

        The definitions' names start with `name`. A detector is frozen, unless it is to `keep_learning`.
        """
        return self._native.export(format, name, keep_learning)

    def plot(self) -> str:
        """An automaton's state diagram, or a level set with the sample that it was just learned from, as SVG."""
        if self.kind in _OF_TRACES:
            return self._native.diagram()
        return (self.report or self.describe()).plot()

    def __repr__(self) -> str:
        return repr(self.describe())

    def __reduce__(self) -> tuple[Callable[[bytes], Model], tuple[bytes], dict[str, object]]:
        return Model.from_bytes, (self.to_bytes(),), {"report": self.report}

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.plot()}
        except LearnletError:
            return {"text/html": f"<pre>{html.escape(repr(self))}</pre>"}
