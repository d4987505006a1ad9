import io
import pickle
from copy import deepcopy
from datetime import timedelta
from xml.etree import ElementTree

import learnlet
import numpy as np
import pandas as pd
import pytest
from learnlet import Detector, LearnletError
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PUMP = "examples/pump.csv"


def signals(rows=3000, seed=0):
    """Two related channels. The first has a spike and a missing value, and the second a step."""
    random = np.random.default_rng(seed)
    first = np.sin(np.arange(rows) / 7) + random.normal(0, 0.05, rows)
    values = np.column_stack([first, 2 * first + random.normal(0, 0.05, rows)])
    values[1500, 0], values[1700, 0] = 9, np.nan
    values[2200:2300, 1] += 8
    return values


def assert_equal(verdicts, scores):
    expected = pd.read_csv(io.StringIO(scores))
    assert expected.raised.any()
    np.testing.assert_array_equal(verdicts.alarm, expected.alarm)
    np.testing.assert_array_equal(verdicts.raised, expected.raised)
    np.testing.assert_allclose(verdicts.score, expected.score, atol=1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"train": 500, "threshold": 0.4, "hold_off": 20, "debounce": 2},
        {"train": "80s", "rate": 10, "false_alarms": "1/day", "accept_after": "5s"},
        {"views": "value", "scale": 100, "offset": -1, "bins": 8},
        {"short": 8, "long": 64, "memory": 1024, "decimation": 2},
    ],
)
def test_an_array_gets_the_verdicts_of_the_command_line(command, tmp_path, settings):
    np.savetxt(tmp_path / "log", signals(), delimiter=",")
    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    assert_equal(Detector(**settings).process(signals()), command("watch", tmp_path / "log", "--scores", *options))


def test_every_form_of_a_log_gets_them_too(command, tmp_path):
    frame = pd.read_csv(PUMP).drop(range(1200, 1500))
    frame.to_csv(tmp_path / "log", index=False)
    scores, time = command("watch", tmp_path / "log", "--scores", "--train", "3d"), frame.columns[0]
    dated = frame.assign(**{time: pd.to_datetime(frame[time])})
    indexed = dated.set_index(time)
    for data in [tmp_path / "log", frame, dated, indexed, indexed.tz_localize("UTC"), frame.to_dict("list")]:
        assert_equal(Detector(timedelta(days=3)).process(data), scores)


def test_rows_may_come_in_any_pieces():
    values = signals()
    whole = Detector().process(values)
    frame = pd.DataFrame(values, columns=["a", "b"])
    in_pieces, by_list, by_name = Detector(), Detector(), Detector()
    pieces = [frame[:700], frame[700:700], values[700:1600], frame[["b", "a"]][1600:]]
    np.testing.assert_array_equal(np.concatenate([in_pieces.process(it).score for it in pieces]), whole.score)
    assert [by_list.push(row).score for row in values] == list(whole.score)
    assert [by_name.push(row.dropna().to_dict()).raised for _, row in frame.iterrows()] == list(whole.raised)

    single = Detector()
    alone = Detector().process(values[:, 0]).alarm
    assert [single.push(value).alarm for value in values[:, 0]] == list(alone)
    for form in [values[:, 0].tolist(), pd.Series(values[:, 0]), np.ma.masked_invalid(values[:, :1])]:
        np.testing.assert_array_equal(Detector().process(form).alarm, alone)


def test_no_row_of_a_frame_is_taken_for_a_comment_or_a_total():
    values, notes = signals()[:, 0], ["ok"] * 3000
    notes[0], notes[1200:1206] = "# first", ["Total", "// so", "-----", "two\nlines", None, "#"]
    with pytest.warns(learnlet.Note, match="left out as text"):
        verdicts = Detector().process(pd.DataFrame({"#": notes, "value": values}))
    np.testing.assert_array_equal(verdicts.score, Detector().process(values).score)


def test_episodes_are_those_of_the_command_line(command):
    detector = Detector()
    assert detector.episodes.empty
    verdicts = detector.process(pd.read_csv(PUMP))
    expected = command("watch", PUMP, "--json")["episodes"]
    episodes = detector.episodes
    assert list(episodes.start) == [it["start"]["row"] - 1 for it in expected] == list(np.flatnonzero(verdicts.raised))
    assert list(episodes.message) == [it["message"] for it in expected]
    assert list(episodes.time) == [it["start"]["time"] for it in expected]
    assert list(episodes.ending) == ["cleared", "cleared", "open"]
    assert "temperature" in "".join(ElementTree.fromstring(verdicts._repr_svg_()).itertext())


def test_a_saved_or_pickled_detector_goes_on_as_it_would_have(command, tmp_path):
    values, detector = signals(), Detector(columns=["a", "b"])
    detector.process(values[:1200])
    detector.model.save(tmp_path / "model")
    copies = [pickle.loads(pickle.dumps(detector)), deepcopy(detector), Detector(model=tmp_path / "model")]
    expected = detector.process(values[1200:])
    for copy in copies:
        np.testing.assert_array_equal(copy.process(values[1200:]).score, expected.score)
    pd.DataFrame(values[1200:], columns=["a", "b"]).to_csv(tmp_path / "log", index=False)
    assert_equal(expected, command("watch", tmp_path / "log", "--model", tmp_path / "model", "--scores"))


def test_a_model_in_the_counts_of_a_device_refuses_fractions_unless_it_is_given_units(tmp_path):
    values = signals()[:, 0]
    counts, device, host = np.round(values * 100), Detector(columns="1", scale=1), Detector(scale=100)
    for detector, data, name in [(device, counts, "dump"), (host, values, "exported")]:
        detector.process(data[:1200])
        detector.model.save(tmp_path / name)
    for judge in [lambda it: it.process(values[1200:]), lambda it: it.push(0.5), lambda it: it.process({"1": [0.5]})]:
        with pytest.raises(LearnletError, match="has no units"):
            judge(Detector(model=tmp_path / "dump"))
    with_units = Detector(model=learnlet.Model.open(tmp_path / "dump", units=tmp_path / "exported"))
    np.testing.assert_array_equal(with_units.process(values[1200:]).score, device.process(counts[1200:]).score)


def test_accepting_a_fault_ends_its_episode():
    detector, noise = Detector(), np.random.default_rng(0).normal(size=5000)
    detector.process(noise[:2000])
    assert detector.process(noise[2000:2100] + 50).alarm[-1]
    detector.accept()
    assert not detector.process(noise[2100:] + 50).alarm[-1000:].any()
    assert list(detector.episodes.ending) == ["accepted"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Detector(0), "training needs some rows"),
        (lambda: Detector("soon"), "a time such as"),
        (lambda: Detector(views=["colour"]), "no view"),
        (lambda: Detector(debounce=256), "debounce must be from 1 to 255"),
        (lambda: Detector(decimation=0), "decimation must be from 1 to 65535"),
        (lambda: Detector(short=12), "power of two"),
        (lambda: Detector("1h").process(signals()), "rate is not given"),
        (lambda: Detector(columns=["a"]).process(signals()), "has 2 values, but must have 1"),
        (lambda: Detector(columns="a").push({"b": 1}), 'no channel "b"'),
        (lambda: Detector().process(np.zeros((2, 2, 2))), "dimensions"),
        (lambda: Detector().process({"a": ["on", "off"]}), "number"),
        (lambda: Detector().model, "no row"),
        (lambda: Detector(model="tests/fixtures/v2/detector.model", bins=8), "keeps its bins"),
    ],
)
def test_what_is_unsound_is_an_error_that_names_the_cause(call, cause):
    with pytest.raises(LearnletError, match=cause):
        call()


def test_the_estimator_judges_as_check_does_and_works_in_a_pipeline(command, tmp_path):
    healthy, later = signals()[:1400], signals(seed=1)
    estimator = learnlet.Estimator().fit(healthy)
    estimator.model_.save(tmp_path / "model")
    np.savetxt(tmp_path / "log", later, delimiter=",")
    expected = pd.read_csv(io.StringIO(command("check", tmp_path / "model", tmp_path / "log", "--scores")))
    np.testing.assert_allclose(-estimator.score_samples(later), expected.score, atol=1e-6)
    np.testing.assert_array_equal(estimator.predict(later) == -1, expected.alarm)
    np.testing.assert_array_equal(estimator.decision_function(later) < 0, expected.alarm)

    pipeline = clone(make_pipeline(StandardScaler(), learnlet.Estimator(false_alarms=1e-4))).fit(healthy)
    predicted = pickle.loads(pickle.dumps(pipeline)).predict(later)
    np.testing.assert_array_equal(predicted, pipeline.predict(later))
    assert (predicted[:1500] == 1).all() and predicted[1500] == -1 and (predicted[2200:2300] == -1).all()
