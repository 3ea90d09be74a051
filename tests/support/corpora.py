"""Simulated speakers, as embeddings and as synthesised speech."""

import numpy as np

import cldfdialect as cd

RATE = 16_000
FORMANTS = (600, 1400, 2500, 3500, 4500)


def make_embeddings(vectors, regions, **columns):
    """Return `vectors` as the embeddings of speakers `s0000`, `s0001`, ... with a Region column."""
    ids = [f"s{number:04}" for number in range(len(vectors))]
    coordinates = {key: columns.pop(key) for key in ("latitude", "longitude") if key in columns}
    text_columns = {
        name: list(map(str, cells)) for name, cells in {"Region": regions, **columns}.items()
    }
    return cd.Embeddings.of(cd.Sites.from_ids(ids, columns=text_columns, **coordinates), vectors)


def simulate_tree(region_count, speaker_count, dimension_count, step, seed=0):
    """Return speakers of regions on a balanced binary tree, and the clades of that tree.

    The means of two regions that merge at level n are n x `step` standard deviations apart.
    """
    rng = np.random.default_rng(seed)
    names = [f"R{number:02}" for number in range(region_count)]
    means, clades = np.zeros((region_count, dimension_count), np.float32), set()
    directions = iter(np.linalg.qr(rng.normal(size=(dimension_count, 2 * region_count)))[0].T)

    def add_subtree(start, stop, parent_level):
        level = np.ceil(np.log2(stop - start))
        means[start:stop] += (
            next(directions) * step * np.sqrt(max(0, parent_level**2 - level**2) / 2)
        )
        if stop - start > 1:
            clades.add(frozenset(names[start:stop]))
            add_subtree(start, (start + stop) // 2, level)
            add_subtree((start + stop) // 2, stop, level)

    add_subtree(0, region_count, 0)
    vectors = rng.standard_normal((region_count * speaker_count, dimension_count), np.float32)
    vectors += np.repeat(means, speaker_count, axis=0)
    genders = np.tile(np.arange(speaker_count) % 2, region_count)
    return make_embeddings(vectors, np.repeat(names, speaker_count), Gender=genders), clades


def find_clades(distances):
    """Return the clusters of SciPy's average linkage on `distances`."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    nodes = [frozenset([site]) for site in distances.sites.ids]
    for a, b, *_ in linkage(squareform(distances.matrix), "average"):
        nodes.append(nodes[int(a)] | nodes[int(b)])
    return set(nodes[len(distances.sites) :])


def synthesise_vowel(pitch, seconds):
    """Return glottal pulses at `pitch` (a frequency or a contour), filtered by `FORMANTS`."""
    from scipy.signal import lfilter

    pitch = np.broadcast_to(pitch, round(seconds * RATE))
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    sound = sum(np.cos(n * phase) / n for n in range(1, int(7000 / pitch.max())))
    radius = np.exp(-np.pi * 90 / RATE)
    for formant in FORMANTS:
        poles = [1, -2 * radius * np.cos(2 * np.pi * formant / RATE), radius**2]
        sound = lfilter([1], poles, sound)
    return 0.3 * sound / np.abs(sound).max()


def save_speech(path, pitch, rate=8.0, noise=1e-4, annotate=True):
    """Write two utterances of eight characters, at `rate` characters per second, and a TextGrid."""
    import soundfile

    utterance, pause = synthesise_vowel(pitch, 8 / rate), np.zeros(RATE * 5 // 4)
    audio = np.concatenate([pause, utterance, pause, pause, utterance, pause])
    audio += np.random.default_rng(list(path.name.encode())).normal(0, noise, len(audio))
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, RATE)
    if annotate:
        starts = (1.25, 3.75 + 8 / rate)
        save_textgrid(path, [(t, t + 8 / rate, "tala mana") for t in starts], len(audio) / RATE)


def save_textgrid(audio_path, entries, seconds):
    from praatio import textgrid

    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("words", entries, 0, seconds))
    grid.save(str(audio_path.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)


def run_classifier(dataset, options="", groups="Region", **keywords):
    spec = f"classifier:{options}" if options else "classifier"
    return cd.distances(dataset, acoustic=spec, groups=groups, **keywords)


def get_accuracies(distances):
    return distances.tables["accuracies"].to_records()


def join_notes(distances):
    return " ".join(distances.provenance.notes)
