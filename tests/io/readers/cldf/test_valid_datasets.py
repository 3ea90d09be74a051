"""Valid datasets that use uncommon features of CLDF and CSVW."""

import json
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pycldf
import pycldf.ext.discovery
import pytest

import cldfdialect as cd
from support.builders import write_cldf

from .test_wordlist import FORMS, LANGUAGES, count_responses, edit_metadata, replace_in_file

DEPOSIT_URL = "https://archive.invalid/deposit"


@pytest.fixture
def dataset_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    return write_cldf(tmp_path / "atlas", FORMS, languages=LANGUAGES)


@pytest.fixture
def server_url(dataset_directory):
    handler = partial(SimpleHTTPRequestHandler, directory=dataset_directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def edit_column(directory, name, /, **properties):
    def edit(metadata):
        for table in metadata["tables"]:
            for column in table["tableSchema"]["columns"]:
                if column["name"] == name:
                    column.update(properties)

    edit_metadata(directory, edit)


def write_values(directory, values, spec=None, **properties):
    """Write a StructureDataset with one parameter and one value for each of the sites 0, 1, 2…"""
    dataset = pycldf.StructureDataset.in_dir(directory)
    dataset.add_component("ParameterTable")
    dataset.write(
        ParameterTable=[{"ID": "x", "ColumnSpec": spec}],
        ValueTable=[
            {"ID": str(n), "Language_ID": str(n), "Parameter_ID": "x", "Value": value}
            for n, value in enumerate(values)
        ],
    )
    dataset.remove_columns("ValueTable", "Value")
    term = "http://cldf.clld.org/v1.0/terms.rdf#value"
    dataset.add_columns("ValueTable", {"name": "Value", "propertyUrl": term, **properties})
    assert pycldf.Dataset.from_metadata(dataset.write_metadata()).validate()
    return directory


def get_sorted_values(wordlist):
    return sorted(cell for _, _, cell in count_responses(wordlist).elements())


def test_column_names_may_differ_only_in_case(dataset_directory):
    edit_column(dataset_directory, "Form", name="segments")
    replace_in_file(dataset_directory / "forms.csv", ",Form,", ",segments,")
    assert pycldf.Dataset.from_metadata(dataset_directory / "Wordlist-metadata.json").validate()
    assert count_responses(cd.load(dataset_directory)) == Counter(FORMS)


def test_a_column_is_found_by_any_of_its_titles(dataset_directory):
    edit_column(dataset_directory, "Language_ID", titles={"en": ["Site", "Place"], "de": "Ort"})
    replace_in_file(dataset_directory / "forms.csv", "Language_ID", "Ort")
    assert count_responses(cd.load(dataset_directory)) == Counter(FORMS)


def test_table_without_header_is_read(dataset_directory):
    edit_metadata(dataset_directory, lambda m: m["tables"][0].update(dialect={"headerRowCount": 0}))
    (dataset_directory / "forms.csv").write_bytes(
        (dataset_directory / "forms.csv").read_bytes().partition(b"\n")[2]
    )
    assert count_responses(cd.load(dataset_directory)) == Counter(FORMS)


def test_null_list_items_are_dropped(dataset_directory, tmp_path):
    edit_column(dataset_directory, "Segments", null=["", "?"])
    replace_in_file(dataset_directory / "forms.csv", "d a", "d ? a")
    assert count_responses(cd.load(dataset_directory)) == Counter(FORMS)
    list_spec = {"separator": ";", "null": ["", "?"]}
    values = write_values(tmp_path / "values", ["u;?", "v"], spec=list_spec)
    assert get_sorted_values(cd.load(values)) == ["u", "v"]


@pytest.mark.parametrize(
    "declared",
    [{"datatype": "nonNegativeInteger"}, {"spec": {"datatype": "integer"}}],
    ids=["column", "parameter"],
)
def test_declared_integers_are_read_as_numbers(declared, tmp_path):
    assert cd.load(write_values(tmp_path, ["1", "20"], **declared)).kind == "numbers"


@pytest.mark.parametrize("scope", ["column", "parameter"])
def test_declared_number_format_is_applied(scope, tmp_path):
    description = {"datatype": {"base": "decimal", "format": {"groupChar": ","}}, "null": "-99"}
    declared = description if scope == "column" else {"spec": description}
    formatted = cd.load(write_values(tmp_path / "a", ["1,250", "0.5", "-99"], **declared))
    plain = cd.load(write_values(tmp_path / "b", ["1250", "0.5"]))
    assert (formatted.kind, count_responses(formatted)) == ("numbers", count_responses(plain))


@pytest.mark.parametrize("url_path", ["cldf.json?download=1", "content"])
def test_metadata_url_needs_no_json_suffix(url_path, dataset_directory, server_url, monkeypatch):
    monkeypatch.setattr(pycldf.ext.discovery, "get_resolvers", list)
    (dataset_directory / "Wordlist-metadata.json").rename(
        dataset_directory / url_path.partition("?")[0]
    )
    assert count_responses(cd.load(f"{server_url}/{url_path}")) == Counter(FORMS)


def test_a_resolver_can_find_remote_metadata(server_url, monkeypatch):
    remote = pycldf.Dataset.from_metadata(f"{server_url}/Wordlist-metadata.json")
    monkeypatch.setattr(pycldf.ext.discovery, "get_resolvers", lambda: [lambda *_: remote])
    for _ in range(2):
        assert count_responses(cd.load(DEPOSIT_URL)) == Counter(FORMS)


def test_remote_table_with_non_ascii_name_is_read(dataset_directory, server_url):
    replace_in_file(dataset_directory / "Wordlist-metadata.json", "forms.csv", "Wörter.csv")
    (dataset_directory / "forms.csv").rename(dataset_directory / "Wörter.csv")
    assert count_responses(cd.load(f"{server_url}/Wordlist-metadata.json")) == Counter(FORMS)


def test_url_fragment_selects_dataset(dataset_directory, monkeypatch):
    def resolve_deposit(_locator, target):
        write_cldf(target, FORMS)
        metadata = write_values(target, ["u", "v"]) / "StructureDataset-metadata.json"
        metadata.write_text(json.dumps({**json.loads(metadata.read_text()), "rdf:ID": "traits"}))
        return target

    monkeypatch.setattr(pycldf.ext.discovery, "get_resolvers", lambda: [resolve_deposit])
    assert cd.load(DEPOSIT_URL).kind == "transcriptions"
    assert cd.load(f"{DEPOSIT_URL}#rdf:ID=traits").kind == "categories"
