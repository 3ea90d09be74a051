"""The share of noise atlases in which `correspondences` or `shibboleths` reports any finding."""

import logging
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import cldfdialect as cd

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.noise import simulate_noise

ATLAS_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 40

logging.disable(logging.WARNING)
with TemporaryDirectory() as directory:
    path = Path(directory) / "areas.tsv"
    for site_count, missing_rate in product((6, 30, 200), (0, 0.5)):
        counts = Counter()
        for seed in range(ATLAS_COUNT):
            atlas = simulate_noise(seed, site_count, missing_rate=missing_rate)
            alignments, areas = cd.align(atlas), cd.cluster(atlas)
            areas.write(path)
            named = {site: str(index % 2) for index, site in enumerate(atlas.sites.ids)}
            for origin, groups in {"named": named, "found": areas, "saved": path}.items():
                for function, data in (
                    (cd.correspondences, alignments),
                    (cd.shibboleths, areas.distances),
                ):
                    rows = function(data, groups=groups, top=1).to_table().to_records()
                    counts[function.__name__, origin] += any(not row["Caution"] for row in rows)
        cells = ", ".join(f"{' '.join(key)} {count}" for key, count in sorted(counts.items()))
        print(
            f"{site_count} sites, {missing_rate:.0%} missing, of {ATLAS_COUNT}: {cells}", flush=True
        )
