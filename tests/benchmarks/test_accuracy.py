"""`auto` keeps its lead on the real panels."""

import numpy as np
import pytest
from accuracy import classes, margins_hold, real_panel, ten_folds
from panels import auto, error_ratio

PANELS = ("science", "replicats", "coins", "coins_nested", "flares", "recession")


@pytest.fixture
def panels(shared):
    return [real_panel(shared / name) for name in PANELS]


def test_whole_panels(panels):
    ratios = [error_ratio(auto, ten_folds(*panel)) for panel in panels]
    assert np.exp(np.log(ratios).mean()) <= 0.75
    assert max(ratios) <= 1.05


def test_class_sized_samples(panels):
    assert np.mean([error_ratio(auto, classes(*panel, count=20)) for panel in panels]) <= 1


def test_margins_hold_on_a_real_panel(shared):
    covered, width = margins_hold(*real_panel(shared / "coins"), key_size=12, count=12)
    assert covered >= 0.87
    assert width < 0.35
