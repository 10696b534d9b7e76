"""The accuracies that the README and the manual state."""

import pytest

from support import DATA, needs_data

pytestmark = needs_data


@pytest.mark.parametrize(
    ("file", "measure", "expected"),
    [("EN-SIMLEX-999.txt", "blend", 0.706), ("EN-MEN-TR-3k.txt", "walk", 0.81)],
)
def test_correlation_with_people(module_starter, file, measure, expected):
    (result,) = module_starter.evaluate.ratings(DATA / "ratings/en" / file, [measure])
    assert result.spearman == pytest.approx(expected, abs=0.005)


def test_all_words_with_no_training(starter):
    score = starter.evaluate.wsd(DATA / "wsd/Evaluation_Datasets", model="pwn30")[0]
    assert (score.f1, score.raw_f1) == pytest.approx((68.8, 63.5), abs=0.15)
    assert max(score.calibration, score.raw_calibration) < 5
