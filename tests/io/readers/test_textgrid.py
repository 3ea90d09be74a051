"""TextGrids are read as Praat reads them."""

import pytest

import cldfdialect as cd
from cldfdialect.io.readers.recordings.textgrid import read_intervals
from cldfdialect.model.recordings import Recording

HEADER = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2\n<exists>\n'
EMPTY_TIER = '"IntervalTier" "words" 0 2 1\n0 2 ""\n'
WORD_TIER = '"IntervalTier" "words" 0 2 2\n0 1 "dog"\n1 2 "water"\n'
LABELS = ["item [3]", 'say "a"', "intervals [2]: ! x", "xmin = 4", "IntervalTier"]


def read_entries(path):
    takes = read_intervals(Recording(site="A", item="", source="A.wav"), path, None, None)
    return [(take.start, take.end, take.item) for take in takes]


@pytest.mark.parametrize("file_format", ["TEXT", "SHORT_TEXT"])
def test_praat_output_round_trips(file_format, tmp_path):
    parselmouth = pytest.importorskip("parselmouth")
    grid, call = parselmouth.TextGrid(0, 5, "bell words", "bell"), parselmouth.praat.call
    times = [0, 6.25e-05, 2, 3, 4, 5]
    call(grid, "Insert point", 1, 0.5, "points [1]")
    for time in times[1:-1]:
        call(grid, "Insert boundary", 2, time)
    for number, label in enumerate(LABELS, 1):
        call(grid, "Set interval text", 2, number, label)
    grid.save(str(tmp_path / "A.TextGrid"), file_format)
    expected = list(zip(times, times[1:], LABELS, strict=False))
    assert read_entries(tmp_path / "A.TextGrid") == expected


def test_labelled_tier_is_selected_among_tiers_of_one_name(write):
    path = write("A.TextGrid", f"{HEADER}2 ! 2 tiers\n{EMPTY_TIER}{WORD_TIER}")
    assert read_entries(path) == [(0, 1, "dog"), (1, 2, "water")]
    with pytest.raises(cd.DialectError, match='2 labelled tiers named "words"'):
        read_entries(write("A.TextGrid", f"{HEADER}2\n{WORD_TIER * 2}"))
