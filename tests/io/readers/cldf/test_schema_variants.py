"""Valid CLDF that departs from the usual schema."""

import json

import pycldf
import pytest

import cldfdialect as cd
from support.builders import write_cldf

VALUES = "ID,Language_ID,Parameter_ID,Value\n1,A,p,SVO\n2,B,p,SOV\n3,A,q,yes\n4,B,q,yes\n"


@pytest.mark.parametrize("boundary", ["+", "_"])
def test_slices_count_morphemes_at_any_boundary(boundary, tmp_path):
    forms = [(site, "c", f"h a n {boundary} t u s") for site in "AB"]
    parts = [(form, f"set{part}", part) for form in (1, 2) for part in "12"]
    table = cd.align(write_cldf(tmp_path, forms, parts)).to_pandas()
    assert set(table["ALIGNMENT"]) == {"h a n", "t u s"}


def test_rows_dropped_as_comments_are_counted(tmp_path):
    write_cldf(tmp_path, [("A", "x", "m a"), ("B", "x", "m o")])
    metadata_path = tmp_path / "Wordlist-metadata.json"
    metadata = json.loads(metadata_path.read_bytes()) | {"dialect": {"commentPrefix": "#"}}
    metadata_path.write_text(json.dumps(metadata))
    with (tmp_path / "forms.csv").open("a") as file:
        file.write('# a remark\n"#12",A,y,hus\n#13,B,y,haus\n')
    (note,) = cd.load(tmp_path).provenance.notes
    assert note.startswith('Skipped 2 rows of forms.csv starting with "#"')


@pytest.mark.parametrize("name", ["", "values.csv"])
def test_metadata_free_values_are_a_structure_dataset(name, write):
    atlas = cd.load(write("values.csv", VALUES).parent / name)
    assert atlas.kind == "categories" and cd.distances(atlas).matrix[0, 1] == 0.5


@pytest.mark.parametrize("text", [VALUES.replace(",", ";"), VALUES.upper()])
def test_resaved_value_table_is_not_read_as_sounds(text, write):
    assert cd.load(write("values.csv", text)).kind == "categories"


def test_foreign_keys_may_refer_to_any_unique_column(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path)
    dataset.add_component("LanguageTable")
    dataset.add_component("ParameterTable", "Number")
    dataset["FormTable"].tableSchema.foreignKeys.clear()
    dataset.add_foreign_key("FormTable", "Language_ID", "LanguageTable", "Glottocode")
    dataset.add_foreign_key("FormTable", "Parameter_ID", "ParameterTable", "Number")
    codes = {"A": "aaaa1234", "B": "bbbb1234"}
    dataset.write(
        LanguageTable=[{"ID": site, "Glottocode": code} for site, code in codes.items()],
        ParameterTable=[{"ID": "hand", "Number": "7"}],
        FormTable=[
            {"ID": site, "Language_ID": code, "Parameter_ID": "7", "Form": f"h{site.lower()}"}
            for site, code in codes.items()
        ],
    )
    rows = [tuple(row[:3]) for row in cd.load(tmp_path).to_table().rows]
    assert rows == [("A", "hand", "ha"), ("B", "hand", "hb")]
    path = tmp_path / "languages.csv"
    path.write_text(path.read_text().replace("bbbb", "aaaa"))
    with pytest.raises(cd.DialectError, match='"aaaa1234" is not unique'):
        cd.load(tmp_path)
