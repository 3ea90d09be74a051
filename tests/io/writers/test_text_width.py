"""Terminal widths, against wcwidth."""

from wcwidth import wcswidth

from cldfdialect.io.writers.text import measure_width


def test_width_of_each_character_matches_wcwidth():
    texts = [f"a{chr(code)}" for code in range(0xA0, 0x3100)]
    assert list(map(measure_width, texts)) == list(map(wcswidth, texts))
