"""Apply the options of `distances` to recordings and embeddings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cldfdialect._utils.options import Selection
from cldfdialect.analysis.distances.acoustic_runner import AcousticRunner
from cldfdialect.analysis.distances.options import DistanceOptions, MeasureOptions
from cldfdialect.audio.device import resolve_device
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.concepts import select_concepts
from cldfdialect.io.readers.options import PartitionSpec
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.readers.selection import get_selection_path, normalize_key
from cldfdialect.model.build import build_concepts
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.recordings import Recordings
from cldfdialect.registry.resolve import resolve_plugin


def compute_acoustic_distances(
    loaded: Any, options: DistanceOptions, regions: PartitionSpec | None
) -> Distances:
    """Compute the distances of loaded recordings or embeddings."""
    return make_runner(loaded, options, regions).compute_distances()


def iter_layer_distances(
    loaded: Any, options: DistanceOptions, regions: PartitionSpec | None
) -> Iterator[tuple[int, Distances]]:
    """Yield each layer of the speech model with its distances, from one forward pass."""
    return make_runner(loaded, options, regions).sweep_layers()


def compares_groups(loaded: Any, options: DistanceOptions) -> bool:
    """Return whether the acoustic plugin turns `groups` into the sites of the distances."""
    if not isinstance(loaded, Recordings | Embeddings):
        return False
    return getattr(_resolve_acoustic_plugin(loaded, options), "compares_groups", False)


def _resolve_acoustic_plugin(loaded: Recordings | Embeddings, options: DistanceOptions) -> Any:
    default = "dtw" if isinstance(loaded, Recordings) else "classifier"
    return resolve_plugin("acoustic", options.acoustic or default)


def make_runner(
    loaded: Any, options: DistanceOptions, regions: PartitionSpec | None
) -> AcousticRunner:
    """Validate `options` for `loaded`, and return the runner of their acoustic plugin."""
    if not isinstance(loaded, Recordings | Embeddings):
        raise DialectError(
            f"This requires recordings or embeddings, and {loaded.provenance.dataset} contains "
            "none. Name a directory of audio files, a manifest, or a CLDF dataset with media."
        )
    applicable = {"responses", "concepts"} if isinstance(loaded, Recordings) else {"responses"}
    for name in options.get_explicit(MeasureOptions):
        if name not in applicable:
            raise DialectError(
                f"`{name}` is for wordlists, and {loaded.provenance.dataset} contains "
                f"{type(loaded).__name__.lower()}. Choose their method with `acoustic`."
            )
    if isinstance(loaded, Recordings) and options.concepts is not None:
        loaded = _restrict_words(loaded, options.concepts)
    plugin, provenance = _resolve_acoustic_plugin(loaded, options), loaded.provenance
    if options.device not in (None, "auto") and not options.scheduler:
        resolve_device(options.get_value("device"))  # Fail even if all frames are cached.
    groups = column = None
    if regions is not None:
        groups = resolve_partition(loaded.sites, regions, "groups")
        provenance = provenance.add_files(*groups.provenance.files)
        columns = {normalize_key(name): name for name in loaded.sites.columns}
        column = columns.get(normalize_key(regions)) if isinstance(regions, str) else None
    response_rule = options.get_value("responses")
    return AcousticRunner(
        loaded, plugin, response_rule, groups, column, options.execution, provenance
    )


def select_words(
    recordings: Recordings, selection: Selection, parameter: str = "concepts"
) -> Sequence[str]:
    """Return the items of `recordings` that `selection`, the value of `parameter`, names."""
    concepts = build_concepts(dict.fromkeys(recordings.words, ""))
    return concepts.take(select_concepts(concepts, selection, parameter)).ids


def _restrict_words(recordings: Recordings, selection: Selection) -> Recordings:
    concept_ids = select_words(recordings, selection)
    provenance = recordings.provenance.add_step("distances", concepts=concept_ids)
    if path := get_selection_path(selection):
        provenance = provenance.add_files(path)
    takes = tuple(take for concept_id in concept_ids for take in recordings.words[concept_id])
    return replace(recordings, takes=takes, provenance=provenance)
