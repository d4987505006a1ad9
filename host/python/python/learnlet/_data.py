"""Python's arrays, tables and traces, in the forms that the native module takes."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import LearnletError

if TYPE_CHECKING:
    import pandas

Path = Union[str, "os.PathLike[str]"]
#: An array with a row for each reading, a DataFrame or a Series, a dict of columns, or the path of a file.
Data = Union[ArrayLike, "pandas.DataFrame", Mapping[str, ArrayLike], Path]
#: A sequence of events or of (input, output) pairs, or a string of words or of letters.
Trace = Union[str, Iterable[object]]


@dataclass
class Words:
    """Some strings, each as its place in a list of the different ones."""

    words: list[str]
    places: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.places)


@dataclass
class Times:
    nanoseconds: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.nanoseconds)


Column = Union[NDArray[np.float64], NDArray[np.int64], Words, Times]


@dataclass
class Frame:
    names: list[str] | None
    columns: list[Column]


@dataclass
class Traces:
    """The steps of all traces, one after another."""

    lengths: list[int]
    events: Words
    outputs: Words | None = None
    verdicts: list[bool] | None = None


def is_table(data: object) -> bool:
    """Whether `data` is a file or has named columns."""
    return isinstance(data, (str, os.PathLike, Mapping)) or hasattr(data, "columns")


def table(data: Any) -> Frame | Path:
    """The columns of some data. An index of times is one of them."""
    if isinstance(data, (str, os.PathLike)):
        return data
    if hasattr(data, "iloc"):
        is_unnamed = data.ndim == 1 and data.name is None
        data = data.to_frame("column 1" if is_unnamed else data.name) if data.ndim == 1 else data
        names, cells = list(data.columns), [column for _, column in data.items()]
        if data.index.dtype.kind in "mM":
            names, cells = [data.index.name or "time", *names], [data.index, *cells]
        elif is_unnamed or names == list(range(len(names))):
            return Frame(None, [_column(column) for column in cells])
    elif is_table(data):
        names = list(data if isinstance(data, Mapping) else data.columns)
        cells = [data[name] for name in names]
    else:
        array = np.asanyarray(list(data) if isinstance(data, Iterator) else data)
        if array.ndim not in (1, 2):
            raise LearnletError(f"the data must have one or two dimensions, not {array.ndim}")
        if not array.dtype.names:
            return Frame(None, [_column(column) for column in np.atleast_2d(array.T)])
        names, cells = list(array.dtype.names), [array[name] for name in array.dtype.names]
    columns = [_column(column) for column in cells]
    if len({len(column) for column in columns}) > 1:
        raise LearnletError("the columns differ in length")
    return Frame([str(name) for name in names], columns)


def _column(cells: Any) -> Column:
    if getattr(getattr(cells, "dtype", None), "tz", None):
        cells = cells.to_numpy("datetime64[ns]")
    array = np.asanyarray(cells)
    kind = array.dtype.kind
    if array.ndim != 1 or kind == "c":
        raise LearnletError("each column must be a list of real numbers, times or words")
    if np.ma.is_masked(array) or kind == "f":
        return np.ma.filled(np.require(array, np.float64, "A"), np.nan)
    if kind in "bi" or kind == "u" and array.max(initial=0) < 2**63:
        return np.require(array, np.int64, "A")
    if kind in "mM":
        return Times(array.astype(f"{kind}8[ns]").view(np.int64))
    column = _words(array.tolist())
    column.words = ["NA" if word in ("", "<NA>", "NaT") else word for word in column.words]
    return column


def _words(cells: list[Any]) -> Words:
    known: dict[object, int] = defaultdict(count().__next__)
    places = np.fromiter(map(known.__getitem__, cells), np.int64, len(cells))
    return Words([str(cell) for cell in known], places)


def traces(given: Iterable[Trace], verdicts: Iterable[bool] | None = None) -> Traces:
    """Strings are split into words if any has a space, and otherwise into letters."""
    given = list(given)
    has_words = any(" " in trace for trace in given if isinstance(trace, str))
    split = [trace.split() if has_words and isinstance(trace, str) else tuple(trace) for trace in given]
    lengths = list(map(len, split))
    steps: list[Any] = list(chain.from_iterable(split))
    if verdicts is None and steps and isinstance(steps[0], (tuple, list)):
        return Traces(lengths, _words([input for input, _ in steps]), _words([output for _, output in steps]))
    if verdicts is not None:
        verdicts = list(verdicts)
        if len(verdicts) != len(lengths) or not set(verdicts) <= {True, False}:
            raise LearnletError(f"each of the {len(lengths)} traces needs a label that is True or False")
    return Traces(lengths, _words(steps), verdicts=None if verdicts is None else list(map(bool, verdicts)))


def names(given: str | Iterable[object] | None) -> list[str]:
    """One name or several, as a list."""
    return [] if given is None else [given] if isinstance(given, str) else [str(name) for name in given]
