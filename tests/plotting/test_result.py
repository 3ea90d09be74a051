import base64
import io
import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

import cldfdialect as cd
from cldfdialect.plotting.builders.kinds import DATASET_KINDS

MARKUP_NAMES = ["</script><b>", "$x^2$ and $\\frac$", "_first & <last>", "]]><!-- --"]
IPA = "ɲ̃ːθɸɣʃʒɹɚe̯t͡ʃkʰ˥˩⁵¹ˈɐʔʕɓǃ"
LOCATIONS = [(20, 47), (21, 47), (20, 47.7), (21, 47.7)]


def read_svg_texts(path):
    return ["".join(e.itertext()) for e in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("kind", [kind for kind in DATASET_KINDS if kind != "layers"])
@pytest.mark.slow
def test_command_writes_each_kind(kind, cli, demo, tmp_path):
    arguments = {
        "reference": ["--site", demo.sites.ids[0]],
        "variants": ["--concept", demo.concepts.ids[0]],
        "reflexes": ["--reference", demo.sites.ids[0]],
        "rate": ["--correspondence", "x:k"],
        "hotspots": ["--correspondence", "x:k"],
    }.get(kind, [])
    path = tmp_path / "figure.png"
    assert cli("map", "demo", "--kind", kind, *arguments, "--dpi", 40, "--output", path).status == 0
    assert path.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("extension", ["svg", "pdf"])
@pytest.mark.slow
def test_font_embedding_logs_nothing(extension, demo, tmp_path, caplog):
    caplog.set_level("INFO")
    cd.map(demo, "coverage").write(tmp_path / f"map.{extension}")
    assert not caplog.text


def test_help_lists_each_kind(cli):
    words = set(re.findall(r"[\w-]+", re.sub(r"-\s+", "-", cli("map", "-h").out)))
    assert set(DATASET_KINDS) <= words


def test_command_without_output_prints_table(cli, demo):
    assert "--output FILE.png" in cli("map", "demo").out
    header, *rows = cli("map", "demo", "--format", "tsv").out.splitlines()
    assert header.split("\t")[:5] == ["Site", "Name", "Latitude", "Longitude", "Area"]
    assert len(rows) == len(demo.sites)


@pytest.mark.parametrize("kind", ["areas", "dendrogram", "heatmap", "mds-plot"])
@pytest.mark.slow
def test_markup_and_dollar_signs_are_escaped_in_svg(kind, make_atlas, tmp_path):
    atlas = make_atlas(
        *[(name, *location) for name, location in zip(MARKUP_NAMES, LOCATIONS, strict=True)]
    )
    cd.map(atlas, kind, groups="ID", title="$5 <i>\x07 $6").write(tmp_path / "figure.svg")
    texts = read_svg_texts(tmp_path / "figure.svg")
    assert {
        *MARKUP_NAMES,
        *(f"{name} (1 site)" for name in MARKUP_NAMES),
        "$5 <i>\ufffd $6",
    } <= set(texts)
    assert not re.search("<(b|i|/script)>", (tmp_path / "figure.svg").read_text(encoding="utf-8"))


def test_markup_in_pa_euro_is_escaped_in_svg(data, tmp_path):
    atlas = cd.load(data / "gabmap" / "PA-euro.txt", sites=data / "gabmap" / "PA-euro.kml")
    (site,) = [name for name in atlas.sites.names if "<" in name]
    (concept,) = [name for name in atlas.concepts.names if "<" in name]
    cd.map(atlas, concept=concept, labels=[site]).write(tmp_path / "map.svg")
    texts = read_svg_texts(tmp_path / "map.svg")
    assert site in texts
    assert f"Variants of ‘{concept}’" in texts


@pytest.mark.slow
def test_ipa_glyphs_are_embedded(demo, tmp_path, caplog):
    figure = cd.map(demo, "coverage", title=IPA)
    figure.write(tmp_path / "map.svg")
    figure.write(tmp_path / "map.pdf")
    fonts = re.findall(r"font/woff;base64,([^)]+)", (tmp_path / "map.svg").read_text("utf-8"))
    assert len(fonts) == 2
    for font in fonts:
        assert set(map(ord, IPA)) <= TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap().keys()
    pdf = (tmp_path / "map.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf  # which journals refuse
    assert not caplog.text


def test_missing_glyph_is_logged_once(demo, tmp_path, caplog, recwarn):
    cd.map(demo, "geography", title="𒀀𒀀", dpi=40).write(tmp_path / "figure.png")
    assert caplog.text.count("No font has 𒀀.") == 1
    assert not recwarn


@pytest.mark.parametrize("extension", ["png", "svg", "pdf", "geojson"])
@pytest.mark.slow
def test_output_is_independent_of_rc_params(extension, demo, tmp_path):
    paths = [tmp_path / f"{n}.{extension}" for n in range(2)]
    cd.map(demo, dpi=50).write(paths[0])
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "axes.facecolor": "red"}):
        original_params = dict(matplotlib.rcParams)
        cd.map(demo, dpi=50).write(paths[1])
        assert dict(matplotlib.rcParams) == original_params
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--kind pie", 'Unknown --kind "pie". Choose from: areas, mds'),
        ("--kind variants", "--kind variants requires --concept"),
        ("--kind mds --concept x", "--kind mds does not accept --concept"),
        ("--concept nonesuch", '--concept: there is no concept "nonesuch"'),
        ("--kind reference", "--kind reference requires --site"),
        ("--site nowhere", '--site: there is no site "nowhere"'),
        ("--correspondence s", '"s" is not a sound pattern'),
        ("--correspondence ʘ:s", 'has no segment "ʘ"'),
        ("--landmark Rome", "must be NAME=LATITUDE,LONGITUDE"),
        ("--landmark Rome=41.9,12.5", "'Rome' in --landmarks is outside the map"),
        ("--kind heatmap --symbols", "apply only to maps"),
        ("--kind isoglosses --symbols", "--kind isoglosses requires cells"),
        ("--kind layers", "requires recordings"),
        ("--dpi 0", "--dpi must be at least 30"),
    ],
)
def test_invalid_arguments_give_error_and_no_file(arguments, message, cli, tmp_path):
    status, _, error = cli("map", "demo", *arguments.split(), "--output", tmp_path / "map.png")
    assert status == 1
    assert message in error
    assert not list(tmp_path.iterdir())


def test_chart_rejects_geojson_output(demo_areas, tmp_path):
    with pytest.raises(
        cd.DialectError, match=r"expected one of \.png, \.svg, \.pdf, \.tif, \.tiff, \.tsv"
    ):
        cd.map(demo_areas, "heatmap").write(tmp_path / "figure.geojson")


def test_tiff_matches_png_pixels_and_records_dpi(demo_areas, tmp_path):
    figure = cd.map(demo_areas, dpi=60)
    for name in ("areas.png", "areas.tiff"):
        figure.write(tmp_path / name)
    with Image.open(tmp_path / "areas.png") as png, Image.open(tmp_path / "areas.tiff") as tiff:
        assert (tiff.format, tiff.info["dpi"]) == ("TIFF", (60, 60))
        assert tiff.tobytes() == png.tobytes()


def test_missing_coordinates_raise_before_analysis():
    embeddings = cd.Embeddings.of(["a", "b"], np.eye(2))
    with pytest.raises(cd.DialectError, match=r"No site has coordinates.*`kind='dendrogram'`"):
        cd.map(embeddings, groups={"a": "A", "b": "B"})
