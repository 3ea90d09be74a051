"""The public function `contrast`."""

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.contrast.options import ContrastOptions
from cldfdialect.analysis.contrast.result import ContrastResult
from cldfdialect.analysis.contrast.stretches import MIN_SIDE_SITE_COUNT, find_contrasts
from cldfdialect.analysis.distances.acoustic import make_runner, select_words
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.groups.resolution import resolve_groups
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, load
from cldfdialect.io.readers.options import LoadOptions, PartitionSpec, SiteTable
from cldfdialect.model.recordings import Recordings


@document_options(ContrastOptions)
def contrast(
    dataset: Dataset,
    *,
    concept: str | None = None,
    group: Selection | None = None,
    against: Selection | None = None,
    groups: PartitionSpec | None = None,
    areas: int | None = None,
    clusterer: PluginSpec | None = None,
    acoustic: PluginSpec | None = None,
    control: str | None = None,
    measure: PluginSpec | None = None,
    segment_distance: PluginSpec | None = None,
    preset: str | None = None,
    responses: str | None = None,
    tokens: str | None = None,
    prosody: str | None = None,
    tones: str | None = None,
    only: str | None = None,
    cognates: str | None = None,
    concepts: Selection | None = None,
    weights: ConceptWeights | None = None,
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
    device: str | None = None,
    top: int | None = None,
) -> ContrastResult:
    """Find where in each recorded word a group of sites differs from the others.

    Parameters
    ----------
    dataset : path or Recordings
        A directory of audio files, a manifest, or a CLDF dataset with a MediaTable.
    {options}

    Returns
    -------
    ContrastResult
        A stretch for each group and word, with typical takes from both sides. `plot` draws the
        spectrograms of the strongest contrast.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, or no word is recorded at two sites of each side.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> import numpy as np, pathlib, soundfile
    >>> pathlib.Path("tones").mkdir()
    >>> for site, pitch in {"A": 900, "B": 910, "C": 1500, "D": 1510}.items():
    ...     frequency = np.repeat([300, 600, pitch], 3200)
    ...     soundfile.write(f"tones/{site}_house.wav", np.sin(frequency.cumsum() / 2546) / 2, 16000)
    >>> cd.contrast("tones", group="A,B", acoustic="dtw:model=mfcc").to_pandas().Concept.tolist()
    ['house']
    """
    options = ContrastOptions.from_arguments(locals())
    if options.control is not None:
        raise DialectError("contrast does not support `control`. Compare sites with `against`.")
    recordings = load(dataset, **{"data": "recordings", **options.get_explicit(LoadOptions)})
    if not isinstance(recordings, Recordings):
        raise DialectError(
            f"contrast needs recordings of words, and {recordings.provenance.dataset} holds none. "
            "For transcriptions, use dialect.correspondences."
        )
    concept = options.concept
    items = None if concept is None else select_words(recordings, [concept], "concept")
    groups = resolve_groups(recordings, options)
    runner = make_runner(recordings, options, None)
    by_group = find_contrasts(
        runner.align_words(items), groups, options.execution, not groups.is_clustered
    )
    row_count = options.get_value("top")
    contrasts = tuple(c for contrasts in by_group for c in contrasts[: row_count or None])
    if not contrasts:
        raise DialectError(
            f"No word is recorded at {MIN_SIDE_SITE_COUNT} sites of a group and at "
            f"{MIN_SIDE_SITE_COUNT} of the compared sites. Name a larger `group`."
        )
    provenance = groups.provenance.merge(runner.provenance)
    provenance = provenance.add_step("contrast", concept=options.concept, top=row_count)
    return ContrastResult(contrasts, groups, provenance)
