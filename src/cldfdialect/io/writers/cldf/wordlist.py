"""A wordlist as a CLDF Wordlist that reads back identically."""

from pathlib import Path

import pycldf

from cldfdialect.io.writers.cldf.cognates import build_alignment_columns, build_judgement_columns
from cldfdialect.io.writers.cldf.metadata import create_dataset
from cldfdialect.io.writers.cldf.sites import write_sites
from cldfdialect.io.writers.cldf.sources import write_bibliography
from cldfdialect.io.writers.cldf.tables import (
    LABEL_COLUMN,
    TERMS_URL,
    Columns,
    make_cldf_ids,
    make_column_spec,
    write_component,
)
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Column
from cldfdialect.model.forms import decode_transcriptions, format_segments
from cldfdialect.model.wordlist import Wordlist

_WEIGHT_COLUMN = {
    "name": "Weight",
    "datatype": "double",
    "dc:description": "The weight in a distance",
}
_CONCEPTICON_COLUMNS = (
    {"name": "Concepticon_ID", "propertyUrl": f"{TERMS_URL}concepticonReference"},
    {"name": "Concepticon_Gloss"},
)
_VALUE_COLUMN = {"name": "Value", "propertyUrl": f"{TERMS_URL}value"}


def write_wordlist(
    wordlist: Wordlist, directory: Path, alignments: Alignments | None = None
) -> pycldf.Dataset:
    """Write the tables of `wordlist` to `directory`, without the metadata file.

    If `alignments` is given, the CognateTable holds it instead of the wordlist's judgements.
    """
    dataset = create_dataset(pycldf.Wordlist, directory)
    sites, concepts, responses = wordlist.sites, wordlist.concepts, wordlist.responses
    concept_ids = make_cldf_ids(concepts.ids, "concept")
    forms = Column(decode_transcriptions(wordlist), responses.form)
    form_columns: Columns = {
        "ID": range(1, len(responses) + 1),
        "Language_ID": Column(make_cldf_ids(sites.ids, "site"), responses.site).tolist(),
        "Parameter_ID": Column(concept_ids, responses.concept).tolist(),
        "Value": responses.value.tolist(),
        # CLDF requires a Form, so join the segments if the source has no spelling.
        "Form": [
            text or "".join(form.segments)
            for text, form in zip(responses.spelling.tolist(), forms.tolist(), strict=True)
        ],
    }
    if wordlist.kind == "transcriptions":
        form_columns["Segments"] = forms.map(format_segments).tolist()
    references = [
        *(responses.details["Source"].tolist() if "Source" in responses.details else ()),
        *sites.columns.get("Source", ()),
    ]
    has_bibliography = write_bibliography(directory, wordlist.provenance, references)
    detail_specs = []
    for name, cells in responses.details.items():
        title, spec = make_column_spec(name, form_columns)
        form_columns[title] = cells.tolist()
        if not (has_bibliography and title == "Source"):
            detail_specs.append(spec)
    write_component(dataset, "FormTable", form_columns, _VALUE_COLUMN, *detail_specs)
    write_sites(dataset, sites)
    concept_columns: Columns = {"ID": concept_ids, "Name": concepts.names, "Label": concepts.ids}
    if (concepts.weights != 1).any():
        concept_columns["Weight"] = concepts.weights.tolist()
    concept_columns |= concepts.columns
    concept_specs = (LABEL_COLUMN, _WEIGHT_COLUMN, *_CONCEPTICON_COLUMNS)
    write_component(dataset, "ParameterTable", concept_columns, *concept_specs)
    if alignments is not None:
        write_component(dataset, "CognateTable", build_alignment_columns(alignments, forms))
    elif wordlist.judgements:
        write_component(dataset, "CognateTable", build_judgement_columns(wordlist.judgements))
    if slices := dataset.get(("CognateTable", "segmentSlice")):
        # Many datasets index morphemes in this column, so state the unit explicitly.
        slices.common_props["dc:type"] = "segments"
    dataset.properties["dc:type"] = wordlist.kind
    return dataset
