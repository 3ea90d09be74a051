"""Simulated atlases with random sound laws, and the scoring of the rules that are found in them."""

import random
from typing import NamedTuple

import cldfdialect as cd
from support.builders import make_wordlist

CONSONANTS, VOWELS = "p t k b d g f s m n l r".split(), "i e a o u".split()
ONSETS = [*CONSONANTS * 3, *["s k", "s t", "p r", "t r", "k r"] * 2]
CODAS = ["n", "r", "s", "t", "d", "k", "l", "m", "b", "g", "p"]
NUCLEI = [*VOWELS * 4, "a i", "a u"]
NOISE_SEGMENTS = {False: [*CONSONANTS, "x", "z", "h", "ʃ"], True: [*VOWELS, "ə", "ɛ", "ɔ"]}

CONSONANT_CONTEXTS = ["_", "V_V", "#_", "_#", "_[e i]", "_[o u]", "V_"]
VOWEL_CONTEXTS = ["_", "_#", "_[m n]", "_C#", "[k g]_"]
CHANGES = {
    "single": [
        ("s > h", CONSONANT_CONTEXTS),
        ("k > tʃ", CONSONANT_CONTEXTS),
        ("r > ʁ", CONSONANT_CONTEXTS),
        ("l > w", CONSONANT_CONTEXTS),
        ("n > -", ["_#", "V_V"]),
        ("a > ɔ", VOWEL_CONTEXTS),
        ("u > y", VOWEL_CONTEXTS),
    ],
    "class": [
        ("[p t k] > [ɸ θ x]", CONSONANT_CONTEXTS),
        ("[b d g] > [p t k]", CONSONANT_CONTEXTS),
        ("[f s] > [v z]", ["_", "V_V", "#_"]),
        ("[e o] > [i u]", VOWEL_CONTEXTS),
        ("[m n] > ŋ", ["_#"]),
    ],
    "sequence": [
        ("s k > ʃ", ["_", "#_"]),
        ("a i > ɛ", ["_"]),
        ("i > ɛ i", ["_", "_#"]),
        ("o > u ə", ["_", "_C#"]),
        ("t r > ʈ", ["_"]),
    ],
}
INVENTORY = ["tʃ"]
MIN_CONCEPT_COUNT = 8


class Simulation(NamedTuple):
    wordlist: cd.Wordlist
    roots: list
    laws: list


def generate_root(rng):
    syllables = []
    for _ in range(rng.choice([1, 2, 2, 2, 3])):
        coda = rng.choice(CODAS) if rng.random() < 0.3 else ""
        syllables += [rng.choice(ONSETS), rng.choice(NUCLEI), coda]
    return " ".join(syllables).split()


def matches_position(position, segment):
    symbol = "#" if segment == "#" else "V" if segment in NOISE_SEGMENTS[True] else "C"
    return segment in position or symbol in position


def find_edits(law, root):
    """Return `(start, stop, replacement)` for each match of `law`, by a plain scan of `root`."""
    padded, edits = ["#", *root, "#"], []
    for member in law.expand_sets():
        left = member.environment.left
        positions = [*left, *member.outside, *member.environment.right]
        for first in range(len(padded) - len(positions) + 1):
            if all(map(matches_position, positions, padded[first:], strict=False)):
                start = first + len(left) - 1
                edits.append((start, start + len(member.outside), [p[0] for p in member.inside]))
    return edits


def apply_laws(laws, root):
    """Apply `laws` simultaneously."""
    form = list(root)
    edits = [edit for law in laws for edit in find_edits(law, root)]
    for start, stop, replacement in sorted(edits, reverse=True):
        form[start:stop] = replacement
    return form


def choose_laws(rng, roots):
    """Return one law of each type and one more, with disjoint sources and enough concepts."""
    laws, used_segments = [], set()
    for kind in ("class", "sequence", "single", "single"):
        for _ in range(100):
            change, contexts = rng.choice(CHANGES[kind])
            law = cd.parse_pattern(f"{change} / {rng.choice(contexts)}", INVENTORY)
            segments = {segment for position in law.outside for segment in position}
            counts = [sum(bool(find_edits(m, root)) for root in roots) for m in law.expand_sets()]
            if (
                min(counts) >= 3
                and sum(counts) >= MIN_CONCEPT_COUNT
                and not segments & used_segments
            ):
                laws.append(law)
                used_segments |= segments
                break
    return laws


def simulate_laws(seed, laws=None, site_count=20, concept_count=200, noise=0.1, exception_rate=0):
    """Simulate an atlas in which the sites of `Area=North` have undergone `laws`.

    `noise` is the probability that a segment of a response is replaced at random, and
    `exception_rate` the probability that a concept is unchanged at all sites.
    """
    rng = random.Random(seed)
    roots = [generate_root(rng) for _ in range(concept_count)]
    if laws is None:
        laws = choose_laws(rng, roots)
    else:
        laws = [cd.parse_pattern(law, INVENTORY) for law in laws]
    ids = [f"s{index:02}" for index in range(site_count)]
    areas = ["North" if index < site_count * 0.4 else "South" for index in range(site_count)]
    rows = []
    for concept, root in enumerate(roots):
        changed = root if rng.random() < exception_rate else apply_laws(laws, root)
        for site, area in zip(ids, areas, strict=True):
            form = [
                rng.choice(NOISE_SEGMENTS[segment in NOISE_SEGMENTS[True] or segment == "y"])
                if rng.random() < noise
                else segment
                for segment in (changed if area == "North" else root)
            ]
            rows.append((site, f"c{concept:03}", " ".join(form)))
    sites = cd.Sites.from_ids(
        ids,
        latitude=[50 - index / 10 for index in range(site_count)],
        longitude=[10 + index % 3 / 5 for index in range(site_count)],
        columns={"Area": areas},
    )
    return Simulation(make_wordlist(rows, sites), roots, laws)


def is_equivalent(found, law, roots):
    """Return whether two rules give the same forms in 90% of the `roots` that either changes."""
    outputs = [(apply_laws([found], root), apply_laws([law], root), root) for root in roots]
    agreements = [a == b for a, b, root in outputs if a != root or b != root]
    return sum(agreements) >= 0.9 * len(agreements)


def find_findings(wordlist, **options):
    table = cd.rules(wordlist, top=0, **options).to_table().to_records()
    return [
        cd.parse_pattern(f"{row['Inside']}:{row['Outside']} / {row['Context'] or '_'}", INVENTORY)
        for row in table
        if not row["Caution"]
    ]


def measure_recovery(seeds, **options):
    """Return the precision and the recall of whole rules, and the errors of each atlas."""
    found_count = law_count = correct_count = recovered_count = 0
    errors = {}
    for seed in seeds:
        wordlist, roots, laws = simulate_laws(seed, **options)
        found = find_findings(wordlist, group="Area=North")
        spurious = [r for r in found if not any(is_equivalent(r, law, roots) for law in laws)]
        missed = [law for law in laws if not any(is_equivalent(r, law, roots) for r in found)]
        found_count, law_count = found_count + len(found), law_count + len(laws)
        correct_count += len(found) - len(spurious)
        recovered_count += len(laws) - len(missed)
        if spurious or missed:
            errors[seed] = {"spurious": list(map(str, spurious)), "missed": list(map(str, missed))}
    return correct_count / found_count, recovered_count / law_count, errors
