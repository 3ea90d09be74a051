"""The Predictors tab."""

import pytest

import cldfdialect as cd
from support.report_page import get_table_rows, open_tab
from support.spatial_surveys import simulate_survey

COLUMN = "<b>Age</b>"


@pytest.fixture(scope="module")
def distances():
    survey = simulate_survey(0, 16, (2,))
    ages = survey.draw_noise()
    features = survey.draw_field(0.5, 4) + 0.4 * ages + 0.2 * survey.draw_noise(4)
    return survey.build_distances(features, **{COLUMN: ["", *ages[1:, 0]]})


def test_tab_shows_result_of_regress(open_page, distances):
    report = cd.report(distances, predictors=COLUMN)
    page = open_page(report)
    open_tab(page, "Predictors")
    expected = cd.regress(distances, predictors=COLUMN).partitioning.terms
    assert get_table_rows(page, "Predictors")[:2] == [
        [term.predictor, f"{term.share:.1%}", f"{term.p:.3f}"] for term in expected
    ]
    assert any(note.startswith("Regression: Omitted 1 of 32") for note in report.provenance.notes)
    assert "--predictors" in report.reproduction.command


def test_unknown_predictor_is_named(distances):
    with pytest.raises(cd.DialectError, match='no column "Height"'):
        cd.report(distances, predictors="Height")
