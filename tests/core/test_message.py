import copy
import pickle

import numpy as np
import pytest

from engine import BadType, BadValue, tr
from engine.core.message import Message


def test_a_message_is_its_untranslated_text():
    assert tr("Play") == "Play"
    assert {"Play": 1}[tr("Play")] == 1
    assert tr("Score {score:05}", score=12) == "Score 00012"
    assert tr("{x:.1f} or {x:.0f}", x=2.26) == "2.3 or 2"
    assert tr("{ braces") == "{ braces"


@pytest.mark.parametrize(("n", "text"), [(0, "0 lives"), (1, "1 life"), (np.int64(2), "2 lives")])
def test_the_number_picks_the_form(n, text):
    assert tr("{n} life", "{n} lives", n=n) == text


def test_joining_formatting_and_case_keep_it_a_message():
    made = [
        (tr("a") + " b", "a b"),
        ("{b} " + tr("a"), "{b} a"),
        (tr("{} of {all}").format(1, all=3), "1 of 3"),
        (tr("{n} {kind} gem", "{n} {kind} gems", n=2).format(kind="red"), "2 red gems"),
        (tr("a {b}", b="c").upper(), "A C"),
        (str(tr("a")), "a"),
    ]
    assert [(type(message), message) for message, _ in made] == [(Message, t) for _, t in made]


def test_text_that_grows_in_a_loop_does_not_nest():
    text = ""
    for _ in range(1200):
        text += tr("a")
    assert pickle.loads(pickle.dumps(text)).wording == copy.deepcopy(text).wording


def test_a_value_is_taken_as_it_is_now():
    bag = ["rope"]
    message = tr("Bag: {bag}", bag=bag)
    bag.append("lamp")
    assert message.wording.values == (("bag", "['rope']"),)


@pytest.mark.parametrize(
    ("slip", "error", "cure"),
    [
        (lambda: tr(3), BadType, "takes text"),
        (lambda: tr("{n} life", "{n} lives"), BadType, "whole number n"),
        (lambda: tr("{a} {b}", a=1), BadValue, "no value for {b}"),
        (lambda: tr("{a.__class__}", a=1), BadValue, "no value for"),
        (lambda: tr("{a", a=1), BadValue, "don't pair up"),
        (lambda: tr("%d coins") % 3, BadType, "n=3"),
        (lambda: tr("{a}{a}", a="x" * 600_000), BadValue, "over 1,000,000"),
    ],
)
def test_a_slip_fails_at_the_call(slip, error, cure):
    with pytest.raises(error, match=cure):
        slip()
