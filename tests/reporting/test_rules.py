"""Sound rules in the report."""

import cldfdialect as cd
from support.report_page import get_heading, get_table_rows
from support.sound_laws import simulate_laws


def test_rule_has_a_row_a_map_and_aligned_words(open_page):
    atlas = simulate_laws(0, ["[p t k] > [ɸ θ x] / V_V"], 15, 120, 0.02, 0.1).wordlist
    page = open_page(cd.report(atlas, groups="Area"))
    page.locator(".card h4 button").first.click()
    assert len(get_table_rows(page, "Sound rules")) == 1
    page.get_by_role("button", name="[ɸ θ x] : [p t k] / V_V").click()
    assert get_heading(page) == "[ɸ θ x] : [p t k] / V_V"
    assert "Exceptions:" in page.locator("#panel").inner_text()
    assert set(page.locator("td.inside").all_inner_texts()) == {"ɸ", "θ", "x"}
    assert page.get_by_text("How often a site has").count()
