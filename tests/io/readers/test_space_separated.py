"""Tables separated by spaces, and matrices without a header."""

import pytest

import cldfdialect as cd

EXPECTED = [[0, 0.1, 0.2], [0.1, 0, 0.3], [0.2, 0.3, 0]]
NAMES = ["El Alto", "Tepec", "Villa Rica"]


@pytest.mark.parametrize(
    ("text", "expected_sites"),
    [
        (
            '"El Alto" "Tepec" "Villa Rica"\n'
            '"El Alto" 0 0.1 0.2\n"Tepec" 0.1 0 0.3\n"Villa Rica" 0.2 0.3 0\n',
            NAMES,
        ),
        (
            "   El Alto Tepec Villa Rica\nEl Alto 0 0.1 0.2\nTepec 0.1 0 0.3\nVilla Rica .2 .3 0\n",
            NAMES,
        ),
        ("      El Alto Tepec\nTepec     0.1\nVilla Rica 0.2  0.3\n", NAMES),
        ("El Alto 0 0.1 0.2\nTepec 0.1 0 0.3\nVilla Rica 0.2 0.3 0\n", NAMES),
        ("El Alto 0\nTepec 0.1 0\nVilla Rica 0.2 0.3 0\n", NAMES),
        ("El Alto\t0\t0.1\t0.2\nTepec\t0.1\t0\t0.3\nVilla Rica\t0.2\t0.3\t0\n", NAMES),
        ("0.0e+00 1e-01 2e-01\n1e-01 0.0e+00 3e-01\n2e-01 3e-01 0.0e+00\n", ["1", "2", "3"]),
        ("A B C\nA 0 0,1 0,2\nB 0,1 0 0,3\nC 0,2 0,3 0\n", ["A", "B", "C"]),
        ("site1 site2 distance\nA B 0.1\nA C 0.2\nB C 0.3\n", ["A", "B", "C"]),
    ],
    ids=[
        "write.table",
        "print",
        "print-dist",
        "rows",
        "triangle",
        "tabs",
        "savetxt",
        "decimal-comma",
        "pairs",
    ],
)
def test_distances(write, text, expected_sites):
    distances = cd.load(write("distances.txt", text))
    assert list(distances.sites.ids) == expected_sites
    assert distances.matrix.tolist() == EXPECTED


def test_atlas_from_write_table(load_rows):
    rows = load_rows('"dog" "sun"\n"El Alto" "ku" NA\n"Tepec" "hu" "so"\n')
    assert rows == [("El Alto", "dog", "k u"), ("Tepec", "dog", "h u"), ("Tepec", "sun", "s o")]


@pytest.mark.parametrize(
    "text",
    [
        "site dog sun\nA ku so\nB so\nC hu so\n",
        "A B C D\nA 0 .1 .2 .3\nB 0 .3 .4\nC 0 .5\nD 0\n",
    ],
    ids=["empty-cell", "upper-triangle"],
)
def test_rows_without_definite_columns_are_rejected(write, text):
    with pytest.raises(cd.DialectError, match="tabs, commas or semicolons"):
        cd.load(write("table.txt", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3\nA\nB\nC\n0.1\n0.2\n0.3\n", "an L04 matrix of the distances between 3 sites"),
        ("3\nA\nB 0.1\nC 0.2 0.3\n", "a PHYLIP matrix of the distances between 3 sites"),
    ],
)
def test_difference_file_records_its_layout(write, text, expected):
    assert cd.load(write("d.txt", text)).provenance.steps["layout"]["description"] == expected
