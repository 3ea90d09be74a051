"""Simulated atlases with fieldworker effects and regionally missing concepts."""

import numpy as np

import cldfdialect as cd
from support.builders import make_wordlist
from support.simulation import make_site_ids


def simulate_survey(
    seed=0,
    *,
    layout="west-east",
    has_border=True,
    has_effect=True,
    substitutes=("ɑ", "ɾ"),
    column="Fieldworker",
    site_count=40,
    concept_count=40,
    missing=None,
):
    """Return a wordlist with the columns `Region`, `column` and `Age`.

    With `has_border`, the north has h for k in half of the concepts. With `has_effect`, fieldworker
    F1 writes `substitutes` for a and r. `layout` assigns the fieldworkers: "west-east", "random",
    "ends" (F1 has the far west and the far east), "biased" (F1 has 80% of the north and 20% of the
    south), or a number of compact territories. With `missing`, the north lacks the "constant" or
    the "variable" half of the concepts.
    """
    rng = np.random.default_rng(seed)
    x, y = rng.random((2, site_count))
    is_north = y > np.median(y)
    fieldworkers = _assign_fieldworkers(rng, layout, x, y, is_north)
    ids, rows = make_site_ids(site_count), []
    for concept in range(concept_count):
        stem, is_variable = rng.choice(list("pbdgmnls"), 2), concept % 2 == 1
        for site in range(site_count):
            if is_north[site] and missing == ("variable" if is_variable else "constant"):
                continue
            vowel, liquid = substitutes if has_effect and fieldworkers[site] == 1 else "ar"
            stop = "h" if has_border and is_north[site] and concept % 4 < 2 else "k"
            ending = rng.choice(list("eiou")) if is_variable else "e"
            form = f"{stem[0]} {vowel} {stop} {vowel} {liquid} {stem[1]} {ending}"
            rows.append((ids[site], f"c{concept:03}", form))
    columns = {
        "Region": np.where(is_north, "north", "south").tolist(),
        column: [f"F{fieldworker}" for fieldworker in fieldworkers],
        "Age": [str(age) for age in rng.integers(20, 90, site_count)],
    }
    sites = cd.Sites.from_ids(ids, latitude=45 + y, longitude=10 + 3 * x, columns=columns)
    return make_wordlist(rows, sites)


def _assign_fieldworkers(rng, layout, x, y, is_north):
    if isinstance(layout, int):
        centre_x, centre_y = rng.random((2, layout, 1))
        return np.hypot(x - centre_x, y - centre_y).argmin(axis=0)
    draws = rng.random(len(x))
    return {
        "west-east": x > 0.5,
        "random": draws > 0.5,
        "ends": abs(x - 0.5) > 0.25,
        "biased": draws < np.where(is_north, 0.8, 0.2),
    }[layout].astype(int)
