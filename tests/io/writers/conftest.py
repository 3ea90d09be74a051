import csv

import pytest


@pytest.fixture
def non_ascii_atlas(tmp_path):
    """Return a two-area atlas with stress, synonyms, and labels that are not valid CLDF IDs."""
    north = ["St. Anne's", "Célé", "Cele", "北京", "007"]
    south = ["a b", "a_b", "#12", "x, y; (z)", "NA"]
    words = {
        "to see": ("ˈteθa", "ˈteta"),
        "dog?": ("kaθu / ˈmiθo", "katu"),
        "ID": ("aθi mon", "ati mo"),
        "sun": ("suθe", "sute"),
        "étoile": ("ˈloθar", "ˈlotar"),
    }
    rows = [["Site", "Latitude", "Longitude", *words]]
    for site_index, site in enumerate(north + south):
        forms = [pair[site in south] for pair in words.values()]
        forms[site_index % len(forms)] += "s" * (1 + site_index % 2)
        rows.append([site, 50 - site_index / 10, 8 + site_index % 3 / 10, *forms])
    path = tmp_path / "atlas.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
