"""Figures use any installed font for the glyphs that the default fonts lack."""

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from cldfdialect.plotting.style import create_figure, use_style

CHARACTER = "\U00030ede"  # A rare Chinese character.


def write_font(path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(CHARACTER): "triangle"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    names = {"familyName": "Triangle", "styleName": "Regular", "psName": "Triangle-Regular"}
    builder.setupNameTable(names)
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


@pytest.mark.slow
def test_installed_font_is_used_for_missing_glyphs(tmp_path, monkeypatch, caplog, write):
    font_paths = [str(write("damaged.ttf", "no font"))]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: font_paths)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    with use_style():
        figure, axes = create_figure(1, 1)
        axes.text(0.5, 0.5, f"a{CHARACTER}")
    placeholder_image = figure.render("png")
    assert f"No font has {CHARACTER}" in caplog.text
    caplog.clear()
    font_paths.append(write_font(tmp_path / "triangle.ttf"))
    assert figure.render("png") != placeholder_image and b"Triangle" in figure.render("pdf")
    assert "No font" not in caplog.text
