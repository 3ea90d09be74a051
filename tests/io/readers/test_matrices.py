"""Distance matrices and StructureDatasets."""

import numpy as np
import pycldf
import pytest

import cldfdialect as cd

EXPECTED = [[0, 1.5, 2, 3], [1.5, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
LAYOUTS = {
    "square": ",A,B,C,Ŋ\nA,0,1.5,2,3\nB,1.5,0,4,5\nC,2,4,0,6\nŊ,3,5,6,0\n",
    "rows in another order": "site;A;B;C;Ŋ\nC;2;4;0;6\nB;1,5;0;4;5\nŊ;3;5;6;0\nA;0;1,5;2;3\n",
    "header in small letters": ",a,b,c,ŋ\nA,0,1.5,2,3\nB,1.5,0,4,5\nC,2,4,0,6\nŊ,3,5,6,0\n",
    "no corner": "A,B,C,Ŋ\nA,0,1.5,2,3\nB,1.5,0,4,5\nC,2,4,0,6\nŊ,3,5,6,0\n",
    "lower": "\tA\tB\tC\tŊ\nA\t0\nB\t1.5\t0\nC\t2\t4\t0\nŊ\t3\t5\t6\t0\n",
    "lower without diagonal": ",A,B,C\nB,1.5\nC,2,4\nŊ,3,5,6\n",
    "lower without header": "A\nB,1.5\nC,2,4\nŊ,3,5,6\n",
    "upper": ",A,B,C,Ŋ\nA,-,1.5,2,3\nB,,-,4,5\nC,,,-,6\nŊ,,,,-\n",
    "PHYLIP": " 4\nA   0 1.5 2 3\nB   1.5 0 4 5\nC   2 4 0 6\nŊ   3 5 6 0\n",
    "L04": "# made by leven\n\n4\nA\nB\nC\n&#330;\n1.5\n2\n4\n3\n5\n6\n",
    "L04 unsorted": "4\r\nB\r\nA\r\nŊ\r\nC\r\n1.5\r\n5\r\n3\r\n4\r\n2\r\n6\r\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_all_layouts_yield_same_matrix(write, layout):
    distances = cd.load(write("d.txt", LAYOUTS[layout]))
    assert distances.sites.ids == ("A", "B", "C", "Ŋ")
    assert distances.matrix.tolist() == EXPECTED


@pytest.mark.parametrize(
    "content", [",A,B,C\nA,0,1,\nB,1,0,2\nC,NA,2,0\n", "3\nA\nB\nC\n1\nNA\n2\n"]
)
def test_missing_distance_is_nan(write, content):
    assert np.isnan(cd.load(write("d.txt", content)).matrix).sum() == 2


INVALID_MATRICES = [
    (",A,B\nA,0,1\nB,2,0\n", 'row 2: the table is not symmetric: "A" to "B" is 1'),
    (",A,B\nA,0,-1\nB,-1,0\n", "row 2: the distance -1.*negative"),
    (",A,B\nA,1,.5\nB,.5,1\n", "row 2.*similarities"),
    (",A,B\nA,0,far\nB,1,0\n", 'row 2, column "B": "far" is not a distance'),
    (",A,B,C\nA,0,1,1\nB,1,0,1\nK,1,1,0\n", "only in one: C, K"),
    (",A,B\nA,0,1\nB,1,0\nB,2,0\n", 'site "B" has two rows'),
    ("3\nA\nB\nC\n1\n2\n", "truncated"),
]


@pytest.mark.parametrize(("content", "message"), INVALID_MATRICES)
def test_invalid_matrix_is_rejected(write, content, message):
    with pytest.raises(cd.DialectError, match=rf"d\.txt.*{message}"):
        cd.load(write("d.txt", content))


@pytest.mark.parametrize("suffix", [".tsv", ".json", ".xlsx", ".l04"])
def test_written_distances_round_trip(write, tmp_path, suffix):
    atlas = write("atlas.csv", ",a,b\n007,hus,mus\n#1,hys,\nŊ &#33;,,mis\n=x,has,mas\n")
    distances = cd.distances(atlas)
    distances.write(tmp_path / f"d{suffix}")
    reloaded = cd.load(tmp_path / f"d{suffix}")
    assert reloaded.sites.ids == distances.sites.ids
    assert np.allclose(reloaded.matrix, distances.matrix, equal_nan=True)


def test_correspondences_rejects_distance_matrix(write):
    with pytest.raises(cd.DialectError, match=r"needs transcriptions.*holds distances"):
        cd.correspondences(write("d.txt", LAYOUTS["square"]))


def load_structure_dataset(directory, values, codes=()):
    dataset = pycldf.StructureDataset.in_dir(directory)
    tables = {
        "ValueTable": [
            {"ID": str(n), "Language_ID": f"s{n}", "Parameter_ID": "f", **value}
            for n, value in enumerate(values)
        ]
    }
    if codes:
        dataset.add_component("CodeTable")
        tables["CodeTable"] = [
            {"ID": code, "Parameter_ID": "f", "Name": name} for code, name in codes
        ]
    dataset.write(**tables)
    return cd.load(directory)


def test_structure_dataset_codes_load_as_categories(tmp_path):
    values = [{"Value": "1", "Code_ID": "a"}, {"Value": "one", "Code_ID": "a"}, {"Value": "?"}]
    atlas = load_structure_dataset(tmp_path, values, [("a", "SOV / OVS")])
    assert (atlas.kind, atlas.responses.spelling.tolist()) == ("categories", ["SOV / OVS"] * 2)


def test_structure_dataset_measurements_load_as_numbers(tmp_path):
    atlas = load_structure_dataset(tmp_path, [{"Value": "0.5"}, {"Value": "2"}, {"Value": "NA"}])
    assert (atlas.kind, atlas.inventory[2:]) == ("numbers", ("0.5", "2.0"))
