"""The quiz of the report, in a browser."""

import numpy as np
import pytest

import cldfdialect as cd
from support.location_atlas import simulate_tables
from support.report_page import (
    check_panel,
    click_button,
    compute_lightness,
    get_heading,
    get_site_colours,
    open_tab,
    parametrize_screens,
)

FORMS, SITES = simulate_tables(concept_count=30)


@pytest.fixture(scope="module")
def report():
    return cd.report(FORMS[:70], sites=SITES[:70], areas=2)


@parametrize_screens
def test_answers_narrow_map_to_speaker(open_page, report, screen):
    page = open_page(report, screen)
    open_tab(page, "Quiz")
    assert len(set(get_site_colours(page, report).values())) == 1
    headings = []
    for _ in range(8):
        headings.append(get_heading(page))
        click_button(page, FORMS.loc[80, headings[-1].split("“")[1][:4]])
    assert len(set(headings)) == 8
    check_panel(page)
    colours = get_site_colours(page, report)
    darkest = min(colours, key=lambda site: compute_lightness(colours[site]))
    points = SITES.set_index("Site")[["Latitude", "Longitude"]]
    assert np.linalg.norm(points.loc[darkest] - points.iloc[80]) < 0.2
    assert f"so far: {darkest};" in page.locator(".quiz-result").inner_text()
    for selector in ("#map", ".quiz-choices"):
        box = page.locator(selector).first.bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= page.viewport_size["height"]

    click_button(page, "Undo")
    assert get_heading(page) == headings[-1]
    click_button(page, "Start again")
    assert get_heading(page) == headings[0]
    click_button(page, "Skip")
    assert get_heading(page) != headings[0]
    assert len(set(get_site_colours(page, report).values())) == 1


def test_quiz_requires_coordinates(open_page):
    page = open_page(cd.report(FORMS[:20], areas=2))
    assert "Quiz" not in page.get_by_role("tab").all_inner_texts()
