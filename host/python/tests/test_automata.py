import itertools
from pathlib import Path
from xml.etree import ElementTree

import learnlet
import pandas as pd
import pytest
from learnlet import LearnletError, Model

WORDS = [word for length in range(8) for word in itertools.product((0, 1), repeat=length)]


class Counter:
    """Adds its inputs up, and says when the sum has come round."""

    def reset(self):
        self.sum = 0
        return True

    def step(self, input):
        self.sum = (self.sum + input) % 3
        return self.sum == 0


class SystemUnderLearning:
    """The same, in AALpy's protocol."""

    counter = None

    def pre(self):
        assert self.counter is None
        self.counter = Counter()
        self.counter.reset()

    def step(self, input):
        return self.counter.step(input or 0)

    def post(self):
        self.counter = None


def is_multiple(word):
    return sum(word) % 3 == 0


@pytest.mark.parametrize("learner", ["lstar", "nlstar", "ulstar", "alstar", "alstarstar", "lsharp", "hankel"])
def test_every_learner_learns_a_function(learner):
    model = learnlet.automaton(is_multiple, [0, 1], learner=learner)
    assert [bool(model.run(word)) for word in WORDS] == [is_multiple(word) for word in WORDS]
    assert model.report.states == 3 and model.report.finished


def test_weights_are_learned_modulo_a_prime():
    def value(word):
        return int("0" + "".join(map(str, word)), 2) % 7

    model = learnlet.automaton(value, [0, 1], prime=7)
    assert model.report.states == 2 and [model.run(word) for word in WORDS] == [value(word) for word in WORDS]


@pytest.mark.parametrize("source", [Counter(), SystemUnderLearning(), is_multiple])
@pytest.mark.parametrize("kind", ["mealy", "moore"])
def test_a_machine_gives_the_outputs_of_its_source(source, kind):
    model = learnlet.automaton(source, [0, 1], kind=kind)
    for word in WORDS:
        assert model.run(word) == [str(is_multiple(word[:end])) for end in range(kind == "mealy", len(word) + 1)]
    assert [row for row, _ in model.check([[(1, False)], [], [(0, True), (1, True)]]).rejections] == [2]
    assert ElementTree.fromstring(model._repr_mimebundle_()["image/svg+xml"]).tag.endswith("svg")


def test_known_targets_are_learned_as_on_the_command_line(command):
    path = "examples/bootloader.dot"
    expected = command("automaton", "--target", path, "--json")
    for source in [path, Path(path), Path(path).read_text()]:
        model = learnlet.automaton(source)
        assert model.report.to_dict() == expected and model.diff(Model.open(path)).equivalent
    assert learnlet.automaton(Model.open(path)).diff(Model.from_dot(model.export("dot"))).equivalent
    assert learnlet.automaton(regex="(ab)*", kind="nfa").check(["abab", "", "aab"]).rejections[0][0] == 2
    assert learnlet.automaton(formula="x1 & !x2").run([1, 0]) == 1


@pytest.mark.parametrize("learner", ["lsharp", "lstar", "hankel"])
@pytest.mark.parametrize("exception", [ZeroDivisionError("from the callback"), KeyboardInterrupt()])
def test_an_exception_in_a_callback_passes_through(learner, exception):
    def function(word):
        if len(word) > 6:
            raise exception
        return is_multiple(word)

    with pytest.raises(type(exception)) as raised:
        learnlet.automaton(function, [0, 1], learner=learner)
    assert raised.value is exception


def test_a_function_that_counts_is_given_up():
    with pytest.warns(learnlet.Note, match="keep differing"), pytest.raises(learnlet.LearnletError, match="260 answers"):
        learnlet.automaton(len, [0, 1])


def test_a_budget_gives_the_best_model_so_far():
    with pytest.warns(learnlet.Note, match="budget"):
        report = learnlet.automaton(Counter(), [0, 1], max_inputs=40).report
    assert not report.finished and report.symbols <= 40


def test_traces_give_one_monitor_in_every_form():
    path = Path("examples/uploads.txt")
    lines = path.read_text().splitlines()
    rows = pd.DataFrame([(at, it) for at, line in enumerate(lines) for it in line.split()], columns=["job", "what"])
    with pytest.warns(learnlet.Note, match="read as a table"):
        model = learnlet.from_traces(rows, event="what")
    for traces in [path, lines, (line.split() for line in lines)]:
        assert learnlet.from_traces(traces).to_bytes() == model.to_bytes()
    assert model.check(["wake sleep"]).rejections == [(0, "step 2: sleep cannot come after wake; expected connect")]


def test_labels_or_outputs_give_a_machine():
    dfa = learnlet.from_traces(WORDS, map(is_multiple, WORDS))
    assert dfa.diff(learnlet.automaton(is_multiple, [0, 1])).equivalent
    steps = [[(input, is_multiple(word[: at + 1])) for at, input in enumerate(word)] for word in WORDS]
    assert learnlet.from_traces(steps).diff(learnlet.automaton(Counter(), [0, 1])).equivalent


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: learnlet.automaton(), "give one of"),
        (lambda: learnlet.automaton(is_multiple), "list of inputs"),
        (lambda: learnlet.automaton(is_multiple, [1, "1"]), "same name"),
        (lambda: learnlet.automaton(is_multiple, [0], learner="best"), "learner must be one of lstar"),
        (lambda: learnlet.automaton(lambda word: "perhaps", [0]), "perhaps"),
        (lambda: learnlet.automaton([0, 1], [0]), "of type list"),
        (lambda: learnlet.automaton(is_multiple, [0], effort=-1), "effort must be"),
        (lambda: learnlet.automaton(is_multiple, [0], learner="lstar", tests=0), "at least 1"),
        (lambda: learnlet.automaton(regex="(a"), "character 1"),
        (lambda: learnlet.automaton(regex="a").run("b"), "not an input"),
        (lambda: learnlet.from_traces(["a", "a"], [True, False]), "the same trace"),
        (lambda: learnlet.from_traces(["a", "b"], ["good", "bad"]), "True or False"),
    ],
)
def test_what_is_unsound_is_an_error_that_names_the_cause(call, cause):
    with pytest.raises(LearnletError, match=cause):
        call()
