"""Playable takes, which the report embeds only on request."""

import pytest

import cldfdialect as cd
from support.audio import write_atlas, write_sites

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def make_report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("recordings")
    atlas, sites = write_atlas(directory / "wav"), write_sites(directory / "sites.csv", 3)
    return lambda **options: cd.report(
        atlas, sites=sites, groups="Dialect", acoustic="dtw:model=mfcc", **options
    )


def test_default_report_contains_no_audio(make_report):
    assert "data:audio" not in make_report().html


def test_audio_requires_recordings():
    with pytest.raises(cd.DialectError, match="requires recordings"):
        cd.report("demo", audio=True)


@pytest.mark.browser
def test_embedded_takes_can_be_played(make_report, open_page):
    page = open_page(make_report(audio=True))
    page.get_by_role("tab", name="Listen").click()
    assert page.locator("#panel h3").all_inner_texts() == ["east", "west"]
    assert page.locator("#panel audio").count() == 2 * 3 * 4
    first_sites = page.locator("#panel figcaption").all_inner_texts()[:4]
    assert [site[:4] for site in first_sites] == ["east", "east", "west", "west"]
    play_audio = "async (audio) => (await audio.play(), audio.duration)"
    assert 0.3 < page.locator("#panel audio").first.evaluate(play_audio) < 0.6
