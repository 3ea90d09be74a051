import csv
import json
import random
import shutil
import zipfile
from collections import Counter

import pycldf
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.segmentation import parse_segments
from support.builders import write_cldf

FORMS = [
    ("a", "x", "t a"),
    ("b", "x", "d a"),
    ("NA", "x", "t o"),
    ("a", "y", "m u"),
    ("b", "y", "m i"),
]
LANGUAGES = [{"ID": site, "Latitude": n, "Longitude": n} for n, site in enumerate(["a", "b", "NA"])]
WORDLISTS = [
    *(
        f"lexibank/{name}"
        for name in "allenbai beidasinitic cals crossandean iecor leeainu liusinitic".split()
    ),
    "cldf-spec/lingpy_cldf",
    "cldf-spec/wordlist",
]


def count_responses(wordlist):
    responses = wordlist.responses
    return Counter(
        (
            wordlist.sites.ids[site],
            wordlist.concepts.ids[concept],
            " ".join(wordlist.get_form(form)),
        )
        for site, concept, form in zip(
            responses.site, responses.concept, responses.form, strict=True
        )
    )


@pytest.fixture
def dataset_directory(tmp_path):
    return write_cldf(tmp_path / "città vecchia", FORMS, languages=LANGUAGES)


def replace_in_file(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def edit_metadata(dataset_directory, edit):
    path = dataset_directory / "Wordlist-metadata.json"
    metadata = json.loads(path.read_text())
    edit(metadata)
    path.write_text(json.dumps(metadata))


@pytest.mark.filterwarnings("ignore:Unspecified column")
@pytest.mark.parametrize("name", WORDLISTS)
def test_rows_match_pycldf_and_yield_correspondences(data, name):
    dataset = next(d for d in pycldf.iter_datasets(data / name) if d.module == "Wordlist")
    separator, expected = dataset["FormTable", "segments"].separator, Counter()
    for row in dataset.iter_rows(
        "FormTable", "languageReference", "parameterReference", "segments"
    ):
        tokens = separator.join(filter(None, row["segments"])).split()
        if row["parameterReference"] and (segments := parse_segments(tuple(tokens)).segments):
            expected[row["languageReference"], row["parameterReference"], " ".join(segments)] += 1
    wordlist = cd.load(data / name)
    assert count_responses(wordlist) == expected
    correspondences = cd.correspondences(
        wordlist, group=wordlist.sites.get_ids(wordlist.sites.counted)[:4]
    )
    assert len(correspondences.by_group[0].pairs) == 10


def test_alt_has_expected_dimensions(alt):
    assert (len(alt.sites), len(alt.concepts), len(alt.responses)) == (214, 444, 69_184)
    assert (len(alt.form_starts) - 1, len(alt.inventory) - 1) == (2195, 82)
    assert {"e̯", "jː"} < set(alt.inventory)
    assert alt.sites.located.all()


def test_insufficient_shared_data_is_rejected(data, cli):
    result = cli("correspondences", data / "cldf-spec" / "wold_1_cldf")
    assert result.status == 1
    assert "too little shared data" in result.err


def test_align_rejects_structure_dataset(data, cli):
    assert "needs transcriptions" in cli("align", data / "cldf-spec" / "wals_1A_cldf").err


def test_placeholders_are_not_read_as_forms(data):
    wordlist = cd.load(data / "lexibank" / "mixezoqueanvoices")
    assert len(wordlist.responses) > 0
    assert "►" not in wordlist.inventory


def test_alt_results_are_independent_of_row_order(data, tmp_path):
    shutil.copytree(data / "lexibank/alt/cldf", tmp_path / "cldf", copy_function=shutil.copyfile)
    for name in ("forms", "languages", "parameters"):
        with (tmp_path / "cldf" / f"{name}.csv").open("r+", encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
            file.seek(0)
            csv.writer(file).writerows([header, *random.Random(0).sample(rows, len(rows))])
            file.truncate()
    first, second = (cd.correspondences(path, top=0) for path in (data / "lexibank/alt", tmp_path))
    assert list(first.render("tsv")) == list(second.render("tsv"))


def test_columns_are_found_by_property_and_the_dialect_is_honoured(dataset_directory):
    def edit(metadata):
        table = metadata["tables"][0]
        table["url"] = "words.txt"
        table["dialect"] = {
            "delimiter": ";",
            "encoding": "cp1252",
            "skipRows": 1,
            "commentPrefix": "%",
        }
        for column in table["tableSchema"]["columns"]:
            if column["name"] == "Segments":
                column |= {"name": "Laute", "separator": "|", "null": "?"}

    edit_metadata(dataset_directory, edit)
    lines = [
        "Title",
        "ID;Language_ID;Parameter_ID;Form;Laute",
        "% remark",
        "1;a;x;tæ;t|æ",
        "2;b;x;da;d|a",
        "",
        "3;b;y;mu;?",
    ]
    (dataset_directory / "words.txt").write_bytes("\r\n".join(lines).encode("cp1252"))
    wordlist = cd.load(dataset_directory)
    assert count_responses(wordlist) == Counter([("a", "x", "t æ"), ("b", "x", "d a")])
    assert "Left out 1 form without Segments" in wordlist.provenance.notes[0]


def test_zipped_table_is_read(dataset_directory):
    with zipfile.ZipFile(dataset_directory / "forms.csv.zip", "w") as archive:
        archive.write(dataset_directory / "forms.csv", "forms.csv")
    (dataset_directory / "forms.csv").unlink()
    assert count_responses(cd.load(dataset_directory)) == Counter(FORMS)


def test_forms_without_metadata_are_segmented(tmp_path):
    (tmp_path / "forms.csv").write_text(
        "ID,Language_ID,Parameter_ID,Form\n1,a,x,tʰaː\n2,b,x,da\n", encoding="utf-8"
    )
    assert count_responses(cd.load(tmp_path)) == Counter([("a", "x", "tʰ aː"), ("b", "x", "d a")])


def test_form_with_two_concepts_yields_two_responses(dataset_directory):
    edit_metadata(
        dataset_directory,
        lambda metadata: metadata["tables"][0]["tableSchema"]["columns"][2].update(separator=";"),
    )
    replace_in_file(dataset_directory / "forms.csv", "3,NA,x", "3,NA,x;y")
    assert count_responses(cd.load(dataset_directory)) == Counter([*FORMS, ("NA", "y", "t o")])


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("forms.csv", "2,b,x", "2,,x", "forms.csv, line 3: the site is missing"),
        ("forms.csv", "2,b,x", "2,b,", "forms.csv, line 3: the concept is missing"),
        ("forms.csv", "2,b,x", "2,c,x", 'line 3: the site "c" is not in'),
        ("forms.csv", "d a,", "d a,,,,1", "line 3: the row has"),
        ("forms.csv", "d a,", '"d a,', "quotation marks"),
        ("forms.csv", "d a,", "d " * 1001 + ",", "the limit is 1,000"),
        ("languages.csv", "b,,,1,1", "b,,,91,1", 'line 3: the latitude "91"'),
        ("languages.csv", "NA,", "b,", 'line 4: the site "b" is also in line 3'),
        ("Wordlist-metadata.json", '"tables": [', '"tables": [,', "Wordlist-metadata.json"),
    ],
)
def test_invalid_input_error_reports_file_line_and_cause(
    dataset_directory, cli, file, old, new, message
):
    replace_in_file(dataset_directory / file, old, new)
    result = cli("align", dataset_directory)
    assert result.status == 1
    assert message in result.err


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "is empty"), (b"\0\1\2", "binary"), (b"ID\n\xe9", "line 2")]
)
def test_undecodable_or_empty_table_is_rejected(dataset_directory, content, message):
    (dataset_directory / "forms.csv").write_bytes(content)
    with pytest.raises(cd.DialectError, match=message):
        cd.load(dataset_directory)
