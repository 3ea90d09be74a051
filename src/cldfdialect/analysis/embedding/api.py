"""The public function `embed`."""

import os
from dataclasses import replace

from cldfdialect._utils.options import Pathlike, Selection, document_options
from cldfdialect.analysis.embedding.options import EmbedOptions
from cldfdialect.analysis.embedding.pooling import compute_mean_embeddings
from cldfdialect.analysis.embedding.result import EmbedResult
from cldfdialect.audio.speech_model import DEFAULT_MODEL, SpeechModel
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, load
from cldfdialect.io.readers.options import LoadOptions, SiteTable
from cldfdialect.model.recordings import Recordings


@document_options(EmbedOptions)
def embed(
    dataset: Dataset,
    *,
    model: Pathlike | None = None,
    layer: int | None = None,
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
) -> EmbedResult:
    """Cache the frame features of each recording, and return each site's mean frame.

    Parameters
    ----------
    dataset : path or Recordings
        A directory of audio files, a manifest, or a CLDF dataset with a MediaTable.
    {options}

    Returns
    -------
    EmbedResult
        One vector for each site.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> import numpy as np, pathlib, soundfile
    >>> pathlib.Path("audio").mkdir()
    >>> for site, frequency in [("North", 220), ("South", 330)]:
    ...     tone = np.sin(2 * np.pi * frequency * np.arange(8000) / 16000) / 2
    ...     soundfile.write(f"audio/{site}_house.wav", tone, 16000)
    >>> cd.embed("audio", model="mfcc").vectors.shape
    (2, 39)
    """
    options = EmbedOptions.from_arguments(locals())
    load_arguments = options.get_explicit(LoadOptions)
    load_arguments.setdefault("data", "recordings")
    recordings = load(dataset, **load_arguments)
    if not isinstance(recordings, Recordings):
        raise DialectError(
            f"embed needs recordings, and {recordings.provenance.dataset} holds none. "
            "Name a directory of audio files, a manifest, or a CLDF dataset with a MediaTable."
        )
    model_name = os.fspath(options.model or DEFAULT_MODEL)
    speech_model = SpeechModel.from_name(model_name)
    cached_layers = list(speech_model.middle_layers) if options.layer is None else [options.layer]
    mean_layer = speech_model.middle_layer if options.layer is None else options.layer
    speech_model.check_layer(mean_layer)
    provenance = recordings.provenance.add_step(
        "embed",
        model=model_name,
        revision=speech_model.revision,
        layer=mean_layer,
        cached_layers=cached_layers,
    )
    recordings = replace(recordings.take_sites(~recordings.sites.excluded), provenance=provenance)
    means, take_count, new_take_count = compute_mean_embeddings(
        recordings, speech_model, mean_layer, cached_layers, options.execution
    )
    return EmbedResult(means.sites, means.vectors, means.provenance, take_count, new_take_count)
