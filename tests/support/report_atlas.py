"""A small atlas with three known areas: the west has θ for t, and the east u for o."""

import numpy as np

WEST, MIDDLE, EAST = "west", "middle", "east"
SOUND_CHANGES = {WEST: {"t": "θ", "p": "ɸ", "k": "h"}, MIDDLE: {}, EAST: {"o": "u"}}
REGIONS = {
    f"{region}{number}": region
    for region, size in ((WEST, 12), (MIDDLE, 10), (EAST, 8))
    for number in range(size)
}


def write_atlas(directory, renamed=None):
    """Write the atlas and its site table, and return both paths.

    `renamed` maps site and concept IDs to replacement labels.
    """
    rng = np.random.default_rng(5)
    get_label = (renamed or {}).get
    syllables = [c + v for c in "tpkmnl" for v in "aoi"]
    words = {f"word{n}": "".join(rng.choice(syllables, 3)) for n in range(40)}
    atlas = [["Site", *(get_label(word, word) for word in words)]]
    site_rows = [["ID", "Latitude", "Longitude", "Region", "Informant"]]
    for row, (site, region) in enumerate(REGIONS.items()):
        forms = [form.translate(str.maketrans(SOUND_CHANGES[region])) for form in words.values()]
        noisy_forms = [form + rng.choice(["s", "r", "e"]) * (rng.random() < 0.1) for form in forms]
        atlas.append([get_label(site, site), *noisy_forms])
        latitude, longitude = 47 + row % 4 * 0.2, 10 + row // 4 * 0.3
        site_rows.append(
            [get_label(site, site), f"{latitude:.2f}", f"{longitude:.2f}", region, "private"]
        )
    paths = directory / "valley.tsv", directory / "places.tsv"
    for path, rows in zip(paths, (atlas, site_rows), strict=True):
        path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return paths
