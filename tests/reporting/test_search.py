"""Normalization and feedback of the search box, the filters and the patterns."""

import pytest

import cldfdialect as cd
from support.report_page import get_heading, get_table_rows, open_tab, select_search_result

FORM_BY_SITE = {
    "Den_Haag": "ʧa",
    "L’Aquila": "t͡ʃe",
    "San Remo": "tʃiː",
    "Ovada": "ɡã",
    **{f"Villa {number}": "ta" for number in range(10)},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("atlas") / "atlas.tsv"
    rows = [f"{site}\t{form}\tma\n" for site, form in FORM_BY_SITE.items()]
    path.write_text("".join(["Site\tx\tʧok\n", *rows]), "utf-8")
    return cd.report(path)


def test_search_normalizes_and_counts_matches(open_page, report):
    page = open_page(report)
    expected_by_query = {
        "den haag": "Den_Haag",
        "san_remo": "San Remo",
        "l'aquila": "L’Aquila",
        "tʃok": "“ʧok”",
    }
    for query, expected in expected_by_query.items():
        select_search_result(page, query)
        assert get_heading(page) == expected
    page.get_by_role("combobox", name="Find a site").fill("villa")
    assert "8 of 10 matches" in page.locator("#matches").inner_text()
    page.get_by_role("combobox", name="Find a site").fill("")
    open_tab(page, "Sites")
    page.get_by_label("Filter the sites").fill("Paris")
    assert "Nothing matches “Paris”" in page.locator("#panel").inner_text()


def test_patterns_match_equivalent_spellings(open_page, report):
    page = open_page(report, fragment="#concept=x")
    pattern_input = page.get_by_label("Map the forms that match")
    affricates = {"ʧa", "t͡ʃe", "tʃiː"}
    expected_by_pattern = {
        "tʃ": affricates,
        "^ʧ": affricates,
        "t͡ʃ": affricates,
        "^[ʧg]": affricates | {"ɡã"},
        "^[^ʧɡ]": {"ta"},
        "(?:e|i):": {"tʃiː"},
        "[ãe]$": {"ɡã", "t͡ʃe"},
        r"^\p{L}[a-c]$": {"ta"},
    }
    for pattern, expected in expected_by_pattern.items():
        pattern_input.fill(pattern)
        pattern_input.press("Enter")
        assert {row[0] for row in get_table_rows(page, "Variants")} == expected, pattern
    pattern_input.fill("q")
    pattern_input.press("Enter")
    assert "No form of this word matches." in page.locator("#panel").inner_text()
