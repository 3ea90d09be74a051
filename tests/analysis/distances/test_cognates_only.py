import numpy as np
import pytest

import cldfdialect as cd

ROWS = """
A dog   h u n d  1
B dog   h o n d  1
C dog   p e r o  2
D dog   h u n t  1
D dog   p e r u  2
E dog   h u n d  1
E dog   p e r o  2
A water v a t e  3
B water v a t e  3
C water v o t e  3
"""


@pytest.fixture
def atlas(tmp_path):
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for row_id, line in enumerate(ROWS.strip().splitlines(), 1):
        site, concept, *tokens, cognate = line.split()
        lines.append(f"{row_id}\t{site}\t{concept}\t{' '.join(tokens)}\t{cognate}")
    (tmp_path / "atlas.tsv").write_text("\n".join(lines))
    return cd.load(tmp_path / "atlas.tsv")


@pytest.mark.parametrize("mode", ["dataset", "auto"])
def test_unrelated_words_are_not_compared(atlas, mode):
    result = cd.distances(atlas, cognates=mode)
    table = result.to_pandas()
    assert [table.A.B, table.A.C, table.A.D, table.A.E] == [0.125, 0.25, 0.25, 0]
    assert [table.C.D, table.D.E] == [0.25, 0.25]
    assert "cognates only" in str(result)
    assert cd.distances(atlas).to_pandas().A.C > 0.5


def test_sites_without_a_shared_set_have_no_distance(atlas):
    assert np.isnan(cd.distances(atlas, cognates="dataset", concepts="dog").to_pandas().A.C)


def test_categorical_measure_compares_cognate_sets(atlas):
    result = cd.distances(atlas, measure="seguy", cognates="dataset")
    assert result.matrix[0].tolist() == [0, 0, 0.5, 0.5, 0.5]
    assert "as categories" in str(result)


def test_pair_alignment_lists_only_cognate_forms(atlas):
    rows = cd.align(atlas, pair=["D", "E"], cognates="dataset").to_table().to_records()
    assert [(r["First"], r["Second"]) for r in rows] == [
        ("h u n t", "h u n d"),
        ("p e r u", "p e r o"),
    ]
