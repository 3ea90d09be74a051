"""Generate the images of the manual and docs/gallery.md: `python docs/gallery.py`.

Each image is the output of the command printed below it. The last one requires recordings, and
is regenerated only if CLDFDIALECT_DATA contains the directory gtrp-audio.
"""

import os
import shlex
import sys
from pathlib import Path

import numpy as np
from cldfbench.__main__ import main
from PIL import Image
from scipy.spatial import KDTree

DOCS = Path(__file__).parent
ALT = "lexibank/ALT --reference Italiano"
TOWNS = "--landmark Florence=43.77,11.26 --landmark Pisa=43.72,10.40 --landmark Siena=43.32,11.33"
GORGIA = '--title "The Tuscan gorgia" --labels none'
BOOTSTRAP_AREAS = "--areas 4 --clusterer bootstrap"
MODEL = "--acoustic dtw:model=facebook/wav2vec2-base-960h"
RECORDINGS = "gtrp-audio/wav --sites gtrp-audio/sites.csv"

IMAGES = [
    ("tuscany", "The rate of a correspondence", f"{ALT} --correspondence θ:t {GORGIA} {TOWNS}"),
    ("areas", "Areas, with outliers and certainty", f"{ALT} {BOOTSTRAP_AREAS}"),
    ("mds", "MDS colours", f"{ALT} --kind mds"),
    ("reference", "Distance from a site or a standard", f"{ALT} --site Italiano"),
    ("variants", "The variants of a concept", f"{ALT} --concept spazzatura"),
    ("isogloss", "An isogloss", f"{ALT} --kind isoglosses --correspondence h:k"),
    ("isoglosses", "Isogloss bundles", f"{ALT} --kind isoglosses"),
    ("network", "Network map", f"{ALT} --kind network"),
    ("beam", "Beam map", f"{ALT} --kind beam"),
    ("coverage", "Coverage", f"{ALT} --kind coverage"),
    ("mixture", "Transition zones", f"{ALT} --clusterer mixture --areas 4"),
    ("smoothed", "Smoothed variants", f"{ALT} --concept spazzatura --smooth"),
    ("hotspots", "Hot spots", f"{ALT} --kind hotspots --correspondence θ:t"),
    ("skewness", "One of Goebl's maps", f"{ALT} --kind skewness"),
    ("greyscale", "Greyscale", f"{ALT} --areas 4 --style greyscale"),
    ("autocorrelation", "The most regional variants", f"{ALT} --kind autocorrelation"),
    ("dendrogram", "Dendrogram with support", "demo --kind dendrogram --clusterer bootstrap"),
    ("heatmap", "Ordered heat map", f"{ALT} --kind heatmap --areas 4"),
    ("mds-plot", "MDS plot", f"{ALT} --kind mds-plot --areas 4"),
    ("geography", "Linguistic against geographic distance", f"{ALT} --kind geography"),
    ("correspondences", "Correspondences with intervals", f"{ALT} --kind correspondences"),
    ("shibboleths", "Shibboleths", f"{ALT} --kind shibboleths"),
    ("alignment", "Coloured alignment", f"{ALT} --kind alignment --concept spazzatura"),
    (
        "layers",
        "The layers of a speech model",
        f"{RECORDINGS} --kind layers --groups Group {MODEL}",
    ),
]

INTRODUCTION = """\
# Gallery

Every kind of figure, with its command. Add `--output FILE.png`, `.svg` or `.pdf`;
[Maps and figures](maps.md) has the options. `python docs/gallery.py` makes this page.

The Tuscan data is the *Atlante Lessicale Toscano* (Giacomelli et al. 2000), as published in
[lexibank/alt](https://github.com/lexibank/alt) under CC BY 4.0. The Dutch recordings are from the
Meertens Institute's GTRP collection, as selected by Bartelds & Wieling (2022). `demo` is simulated.
"""


def render_image(name: str, arguments: str) -> None:
    data_directory = Path(os.environ.get("CLDFDIALECT_DATA", "").split(os.pathsep)[0])
    if arguments.startswith(RECORDINGS) and not (data_directory / "gtrp-audio").is_dir():
        print(f"Kept {name}.png: CLDFDIALECT_DATA has no gtrp-audio directory.", file=sys.stderr)
        return
    argv = [
        str(data_directory / argument) if argument.startswith("gtrp-audio") else argument
        for argument in shlex.split(arguments)
    ]
    path = DOCS / "images" / f"{name}.png"
    dpi = "130" if name == "tuscany" else "100"
    if main(["dialect.map", *argv, "--dpi", dpi, "--output", str(path)]):
        sys.exit(f"{name} failed.")
    # Quantise to a third of the file size, preserving the 32 most frequent colours exactly.
    with Image.open(path) as image:
        rgb_image = image.convert("RGB")
    frequent_colours = [
        colour for _, colour in sorted(rgb_image.getcolors(1 << 24), reverse=True)[:32]
    ]
    other_colours = rgb_image.quantize(
        256 - len(frequent_colours), Image.Quantize.MAXCOVERAGE
    ).getpalette()
    palette = np.vstack([frequent_colours, np.reshape(other_colours, (-1, 3))]).astype(np.uint8)
    palette_indices = KDTree(palette).query(np.asarray(rgb_image))[1]
    indexed_image = Image.fromarray(palette_indices.astype(np.uint8))
    indexed_image.putpalette(palette.tobytes())
    indexed_image.save(path, optimize=True)


if __name__ == "__main__":
    sections = [INTRODUCTION]
    for name, heading, arguments in IMAGES:
        if name in sys.argv[1:] or not sys.argv[1:]:
            render_image(name, arguments)
        sections.append(
            f"## {heading}\n\n![{heading}](images/{name}.png)\n\n"
            f"```sh\ncldfbench dialect.map {arguments}\n```\n"
        )
    (DOCS / "gallery.md").write_text("\n".join(sections), encoding="utf-8")
