"""Pooling of the frames of each site's recordings into one vector."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.frames import extract_frames, load_speech_frames
from cldfdialect.audio.speech_model import MFCC, SpeechModel
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.parallel.execution import ExecutionConfig


def compute_mean_embeddings(
    recordings: Recordings,
    model: SpeechModel,
    layer: int,
    cached_layers: Sequence[int],
    run: ExecutionConfig,
) -> tuple[Embeddings, int, int]:
    """Return the mean embeddings at `layer`, the usable take count and the uncached take count.

    The frames at `cached_layers`, which must include `layer`, are stored in the cache.
    """
    clips, warnings = load_clips(recordings.takes, True, run, model.name != MFCC)
    provenance = emit_warnings(recordings.provenance, *warnings)
    uncached_count = extract_frames(model, clips.values(), cached_layers, run)
    means_by_site = defaultdict(list)
    for take, clip in clips.items():
        means_by_site[take.site].append(load_speech_frames(model, [clip], layer)[0].mean(axis=0))
    sites = recordings.sites.take(
        np.array([site in means_by_site for site in recordings.sites.ids])
    )
    vectors = np.array([np.mean(means_by_site[site], axis=0) for site in sites.ids])
    return Embeddings(sites, vectors, provenance), len(clips), uncached_count
