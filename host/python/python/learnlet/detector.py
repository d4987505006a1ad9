"""The streaming detector."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _data, _native
from ._data import Data, Path
from .errors import LearnletError
from .model import Model

if TYPE_CHECKING:
    import pandas

#: A number of rows, or a time such as ``"12h"``.
Length = Union[int, str, timedelta]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The judgements of some rows, as arrays. In a notebook it draws the signals and their alarms."""

    #: How abnormal each row is, from 0 towards 1. It is 0 during training.
    score: NDArray[np.float32]
    #: Whether each row is in alarm.
    alarm: NDArray[np.bool_]
    #: Whether a fault is to be reported on each row. A lasting fault is reported once.
    raised: NDArray[np.bool_]
    #: Whether a reported fault ends on each row.
    cleared: NDArray[np.bool_]
    _draw: Callable[[], str] = field(repr=False)

    def __len__(self) -> int:
        return len(self.score)

    def __reduce__(self) -> tuple[type[Verdicts], tuple[object, ...]]:
        return Verdicts, (self.score, self.alarm, self.raised, self.cleared, _no_picture)

    def plot(self) -> str:
        """The picture, as SVG. It is drawn from the data, which must not have been changed since."""
        return self._draw()

    def _repr_svg_(self) -> str | None:
        return self.plot() if len(self) else None


def _no_picture() -> str:
    raise LearnletError("verdicts that have been pickled cannot be drawn")


class Detector:
    """The detector that runs on a microcontroller, with a channel for each column.

    It learns from the first rows, and then judges each row before it learns from it. No verdict depends on a later
    row. The settings and their defaults are those of ``learnlet watch``. A *length* is a number of rows, or a time such as
    ``"12h"``. A time needs a `rate`, or data with a clock.

    Args:
        train: The length of training, in which nothing alarms. The default is 1,000 rows.
        false_alarms: A cap on false alarms: a share of the rows, or a rate such as ``"1/month"``.
        threshold: The score from which a row is in alarm. The default is 0.5.
        hold_off: The length of calm that ends an episode.
        accept_after: The length after which a lasting fault becomes the new normal. By default it never does.
        freeze: Whether to learn nothing after training.
        views: The names of the views that may raise an alarm.
        short: The time constant of the short mean, a power of two.
        long: The time constant of the long mean, a power of two.
        memory: About how many rows are remembered, a power of two.
        decimation: Only one row in this many is judged.
        debounce: The abnormal rows in a row that an alarm needs.
        bins: The bins in the sketch of the value.
        scale: A device reads ``round((value - offset) * scale)``. By default both are chosen from the first rows.
        offset: See `scale`.
        rate: The rows in a second.
        columns: The columns to take from a table, or the names for those of an array.
        model: A saved detector to go on from. It keeps its bins and units, and any other setting that is not given.

    A pickled detector keeps what a saved one does, which is all but its episodes and its count of rows.
    """

    def __init__(
        self,
        train: Length | None = None,
        *,
        false_alarms: float | str | None = None,
        threshold: float | None = None,
        hold_off: Length | None = None,
        accept_after: Length | None = None,
        freeze: bool | None = None,
        views: str | Iterable[str] | None = None,
        short: int | None = None,
        long: int | None = None,
        memory: int | None = None,
        decimation: int | None = None,
        debounce: int | None = None,
        bins: int | None = None,
        scale: float | None = None,
        offset: float | None = None,
        rate: float | None = None,
        columns: str | Iterable[str] | None = None,
        model: Model | Path | None = None,
    ) -> None:
        if model is not None and (bins, scale, offset) != (None, None, None):
            raise LearnletError("a saved detector keeps its bins, scale and offset, so they cannot be given with a model")
        tuning = {name: value for name, value in locals().items() if name not in ("self", "model")}
        tuning |= {name: _text(tuning[name]) for name in ("train", "false_alarms", "hold_off", "accept_after")}
        tuning |= {"views": _data.names(views) or None, "columns": _data.names(columns)}
        self.__setstate__((tuning, model if model is None or isinstance(model, Model) else Model.open(model)))

    def __getstate__(self) -> tuple[dict[str, Any], Model | None]:
        native = self._watcher.model()
        return self._tuning, native and Model(native)

    def __setstate__(self, state: tuple[dict[str, Any], Model | None]) -> None:
        self._tuning, model = state
        self._watcher = _native.Watcher(self._tuning, None if model is None else model._native)

    def __deepcopy__(self, _: object) -> Detector:
        copy = object.__new__(type(self))
        copy._tuning, copy._watcher = self._tuning, self._watcher.copy()
        return copy

    def process(self, data: Data) -> Verdicts:
        """Judges and learns some rows, which go on from those before.

        An array has a row for each reading and a column for each channel. A DataFrame or a file is read as the command
        line reads a log: a column or an index of times is its clock, and words are no readings. NaN is a missing reading.
        """
        before, data = self._watcher.without_episodes(), list(data) if isinstance(data, Iterator) else data
        score, flags = self._watcher.process(_data.table(data))
        return Verdicts(score, *flags, lambda: before.plot(_data.table(data)))

    def push(self, row: float | ArrayLike | Mapping[str, float | None] | None) -> _native.Verdict:
        """Judges and learns one row: a number, a value for each channel, or a dict of them by name."""
        return self._watcher.push(row.to_dict() if hasattr(row, "iloc") else row)  # type: ignore[union-attr]

    def accept(self) -> None:
        """Takes the present state of each channel that is in an episode as the new normal."""
        self._watcher.accept()

    @property
    def episodes(self) -> pandas.DataFrame:
        """A row for each stretch in which a channel was in alarm. This needs pandas.

        `start`, `end` and `worst` are positions among all the rows so far, from 0. `time` and `value` are those at the
        start, and `ending` is ``cleared``, ``accepted`` or ``open``.
        """
        import pandas

        rows = [
            episode
            | {part: episode[part]["row"] - 1 for part in ("start", "end", "worst")}
            | {part: episode["start"][part] for part in ("time", "value")}
            for episode in json.loads(self._watcher.episodes())
        ]
        columns = "column start end worst time value rows_in_alarm seconds ending message worst_message vibration"
        return pandas.DataFrame(sorted(rows, key=lambda row: row["start"]), columns=columns.split())

    @property
    def model(self) -> Model:
        """What has been learned so far, to save, check or export."""
        native = self._watcher.model()
        if native is None:
            raise LearnletError("the detector has seen no row yet")
        return Model(native)

    def __repr__(self) -> str:
        return repr(self.model) if self._watcher.model() else "A detector that has seen no row."


def _text(setting: object) -> str | None:
    if isinstance(setting, timedelta):
        return f"{setting // timedelta(microseconds=1)}us"
    if isinstance(setting, float) and setting.is_integer():
        return str(int(setting))
    return None if setting is None else str(setting)
