"""The public function `predict`."""

import numpy as np

from cldfdialect._utils.options import Pathlike, Selection, document_options
from cldfdialect.analysis.alignment.multiple import align_sets
from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect.analysis.distances.preparation import restrict_concepts
from cldfdialect.analysis.prediction.columns import ColumnMatrix
from cldfdialect.analysis.prediction.gaps import predict_gaps
from cldfdialect.analysis.prediction.irregular import rank_attested_forms
from cldfdialect.analysis.prediction.options import PredictOptions, Targets
from cldfdialect.analysis.prediction.predictor import Predictor
from cldfdialect.analysis.prediction.result import PredictResult
from cldfdialect.analysis.prediction.targets import load_targets
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.readers.load import Dataset, load_transcriptions
from cldfdialect.io.readers.options import SiteTable
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Mask
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.resolve import resolve_plugin


@document_options(PredictOptions)
def predict(
    dataset: Dataset,
    *,
    targets: Targets | None = None,
    table: str | None = None,
    concepts: Selection | None = None,
    sites: SiteTable | None = None,
    exclude: Selection | None = None,
    reference: Selection | None = None,
    merge: str | None = None,
    diacritics: str | None = None,
    data: str | None = None,
    transpose: bool = False,
    site_column: str | None = None,
    concept_column: str | None = None,
    form_column: str | None = None,
    ignore_columns: Selection | None = None,
    sheet: str | None = None,
    missing: Selection | None = None,
    encoding: str | None = None,
    xsampa: bool = False,
    profile: Pathlike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> PredictResult:
    """Predict forms from the other sites' forms and the sound correspondences between the sites.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`.
    {options}

    Returns
    -------
    PredictResult
        A form and its confidence for each gap or, with `table="irregular"`, each attested form.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, or the dataset has too few forms.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> list(cd.predict("demo").to_pandas().columns)
    ['Site', 'Concept', 'Form', 'Confidence']
    """
    options = PredictOptions.from_arguments(locals())
    run, table = options.execution, options.get_value("table")
    loaded = load_transcriptions(dataset, "dialect.predict", options)
    selected = loaded.take_sites(~loaded.sites.excluded)
    if options.concepts is not None:
        selected = restrict_concepts(selected, options.concepts, None)
    provenance = selected.provenance.add_step("predict", table=table, seed=run.seed)
    queried = selected
    if options.targets is not None:
        queried = load_targets(options.targets, loaded.sites, options)
        provenance = emit_warnings(provenance, *queried.provenance.notes)
        provenance = provenance.add_files(*queried.provenance.files)
        provenance = provenance.add_step("predict", targets=queried.provenance.title)
    if is_empty := [queried.concepts.ids[c] for c in np.flatnonzero(~_has_forms(queried))]:
        provenance = emit_warnings(
            provenance,
            f"Cannot predict {format_count(len(is_empty), 'concept')} that no site has: "
            f"{format_list(is_empty)}.",
        )

    training = _align_concepts(selected, run)
    aligned_targets = None if options.targets is None else _align_concepts(queried, run)
    matrix = ColumnMatrix.from_alignments(training, aligned_targets)
    predictor = Predictor.fit(matrix, run)
    if table == "irregular":
        rows = rank_attested_forms(training, matrix, predictor, run)
    else:
        concept_ids = training.wordlist.concepts.ids
        is_target = ~matrix.attested
        if aligned_targets is not None:
            is_target[:, : len(concept_ids)] = False
            is_target[[site not in queried.sites.index for site in selected.sites.ids]] = False
            concept_ids += aligned_targets.wordlist.concepts.ids
        rows = predict_gaps(matrix, predictor, is_target, selected.sites.ids, concept_ids, run)
    return PredictResult(
        table,
        rows,
        dict(zip(queried.concepts.ids, queried.concepts.names, strict=True)),
        predictor.training_form_count,
        predictor.accuracy,
        provenance,
    )


def _has_forms(wordlist: Wordlist) -> Mask:
    """Return the mask of the concepts that have at least one form."""
    return np.diff(wordlist.concept_starts) > 0


def _align_concepts(wordlist: Wordlist, run: ExecutionConfig) -> Alignments:
    """Align all forms of each concept that has any, as one set."""
    wordlist = wordlist.take_concepts(_has_forms(wordlist))
    sets = build_cognate_sets(wordlist, "concept")
    return align_sets(wordlist, sets, resolve_plugin("aligner", "progressive"), None, run)
