"""Synthetic words (harmonics filtered by moving formants), so that tests need no real
recordings.
"""

import numpy as np
import soundfile

RATE = 16_000
VOWELS = {"a": (800, 1200), "e": (450, 2000), "i": (280, 2400), "o": (450, 800), "u": (300, 700)}
#: Two dialects that differ in one vowel of each word.
WEST = {"one": "aio", "two": "uea", "three": "oiua"}
EAST = {"one": "auo", "two": "uei", "three": "eiua"}


def synthesise_word(vowels, seed=0, rate=RATE):
    rng = np.random.default_rng(seed)
    pitch, seconds = rng.uniform(105, 125), len(vowels) * rng.uniform(0.11, 0.14)
    time = np.arange(round(seconds * rate)) / rate
    targets = np.repeat([VOWELS[vowel] for vowel in vowels], 3, axis=0).T
    tracks = [np.interp(time, np.linspace(0, seconds, len(t)), t) for t in targets]
    samples = np.zeros(len(time))
    for frequency in np.arange(pitch, 5000, pitch):
        gain = sum(1 / (1 + ((frequency - track) / 90) ** 2) for track in tracks)
        samples += gain * np.sin(2 * np.pi * frequency * time + rng.uniform(0, 6))
    fade = np.minimum(1, np.minimum(time, seconds - time) / 0.02)
    samples = 0.08 * samples * fade + rng.normal(0, 1e-3, len(time))
    return (np.round(samples * 2**15) / 2**15).astype(np.float32)  # Quantised to 16 bits.


def write_audio(path, samples, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **options)
    return path


def synthesise_atlas(sites_per_dialect=3):
    """Return the samples of each site and item."""
    return {
        (f"{dialect}{number}", item): synthesise_word(
            vowels, [number, len(item), ord(vowels[1]), ord(dialect[0])]
        )
        for dialect, words in (("east", EAST), ("west", WEST))
        for number in range(sites_per_dialect)
        for item, vowels in words.items()
    }


def write_atlas(directory, sites_per_dialect=3, name="{site}_{item}.wav"):
    for (site, item), samples in synthesise_atlas(sites_per_dialect).items():
        write_audio(directory / name.format(site=site, item=item), samples)
    return directory


def write_sites(path, sites_per_dialect):
    rows = [
        f"{dialect}{number},{50 + number / 10},{longitude + number % 2 / 10},{dialect}"
        for dialect, longitude in (("east", 8), ("west", 5))
        for number in range(sites_per_dialect)
    ]
    path.write_text("\n".join(["ID,Latitude,Longitude,Dialect", *rows]))
    return path


def write_whisper(directory):
    """Save a tiny Whisper with random weights and a 1 s input to `directory`, and return it."""
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"layers": 6, "attention_heads": 2, "ffn_dim": 48}
    config = transformers.WhisperConfig(
        d_model=32,
        max_source_positions=50,
        init_std=0.2,
        **{f"{part}_{key}": size for part in ("encoder", "decoder") for key, size in sizes.items()},
    )
    model = transformers.WhisperModel(config).eval()
    model.save_pretrained(directory)
    return model


def write_model(directory, architecture="Wav2Vec2", seed=0, **settings):
    """Save a tiny model with random weights to `directory`, and return it."""
    import torch
    import transformers

    torch.manual_seed(seed)
    config = getattr(transformers, f"{architecture}Config")(
        hidden_size=32,
        num_hidden_layers=6,
        num_attention_heads=2,
        intermediate_size=48,
        conv_dim=[16] * 7,
        num_conv_pos_embeddings=16,
        num_conv_pos_embedding_groups=2,
        initializer_range=0.2,
        **settings,
    )
    model = getattr(transformers, f"{architecture}Model")(config).eval()
    model.save_pretrained(directory)
    return model
