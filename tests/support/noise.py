"""Simulated atlases with a known answer: pure noise, or one exceptionless sound change."""

import random

from support.builders import make_wordlist

CONSONANTS, VOWELS = "ptbdgsmnl", "aeiou"


def generate_word(rng):
    return [rng.choice(sounds) for sounds in (CONSONANTS, VOWELS) * 2]


def simulate_noise(seed, site_count, concept_count=40, missing_rate=0.0):
    """Return a wordlist in which each cell draws one of its concept's variants independently.

    The variants differ by the same few pairs of sounds in every concept, so pairs recur.
    """
    rng = random.Random(seed)
    substitutes = dict(zip("ptbdgaeo", "fθβðɣəiu", strict=True))
    rows = []
    for concept in range(concept_count):
        word = generate_word(rng)
        variants = [[rng.choice((s, substitutes.get(s, s))) for s in word] for _ in range(3)]
        rows += [
            (f"s{site}", f"c{concept}", " ".join(rng.choice(variants)))
            for site in range(site_count)
            if concept < 2 or rng.random() >= missing_rate
        ]
    return make_wordlist(rows)


def simulate_sound_change(site_count, changed_site_count, concept_count=20):
    """Return a wordlist in which the first `changed_site_count` sites have h for initial k."""
    rng = random.Random(0)
    words = [generate_word(rng)[1:] for _ in range(concept_count)]
    return make_wordlist(
        [
            (
                f"s{site}",
                f"c{concept}",
                " ".join(["h" if site < changed_site_count else "k", *word]),
            )
            for concept, word in enumerate(words)
            for site in range(site_count)
        ]
    )


def list_site_ids(count):
    return [f"s{site}" for site in range(count)]
