"""Location of the stretch that separates two sets of sites, in takes aligned to one template."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cldfdialect.analysis.contrast.model import Contrast, Example
from cldfdialect.analysis.groups.significance import adjust_p_values
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.groups import Group, Groups
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.acoustic import WordAlignment

PERMUTATION_COUNT = 999
EXAMPLE_COUNT = 3
MIN_SIDE_SITE_COUNT = 2


def find_contrasts(
    alignments: Iterable[WordAlignment], groups: Groups, run: ExecutionConfig, is_tested: bool
) -> list[list[Contrast]]:
    """Return the contrasts of each of `groups`, by descending R².

    A word is skipped for a group if either side has it at under `MIN_SIDE_SITE_COUNT` sites. With
    `is_tested`, the p-values are adjusted over each group's words.
    """
    by_group: list[list[Contrast]] = [[] for _ in groups.members]
    for alignment in alignments:
        take_sites = np.array([groups.sites.index[take.site] for take in alignment.takes])
        for contrasts, group in zip(by_group, groups.members, strict=True):
            rng = run.random() if is_tested else None
            if contrast := _find_contrast(alignment, take_sites, group, rng):
                contrasts.append(contrast)
    if is_tested:
        by_group = [_adjust_contrasts(contrasts) for contrasts in by_group]
    return [sorted(contrasts, key=lambda contrast: -contrast.r2) for contrasts in by_group]


def compute_explained_variance(frames: Floats, inside_masks: Mask) -> Floats:
    """Return the R² of each of `inside_masks` (masks, sites) at each step of `frames` (sites,
    steps, features): the sum of squares between the two sides, divided by the total.
    """
    centred, weights = frames - frames.mean(axis=0), inside_masks.astype(frames.dtype)
    inside_counts = weights.sum(axis=1, keepdims=True)
    squared_sums = np.stack(
        [np.square(weights @ step).sum(axis=1) for step in centred.swapaxes(0, 1)], axis=1
    )
    between = squared_sums * len(frames) / (inside_counts * (len(frames) - inside_counts))
    return np.asarray(between / np.square(centred).sum(axis=(0, 2)).clip(min=1e-9))


def find_peak_steps(profile: Floats) -> range:
    """Return the run of steps around the maximum of `profile` that exceed its midrange."""
    peak = int(profile.argmax())
    low_steps = np.flatnonzero(profile < (profile.max() + profile.min()) / 2)
    return range(
        low_steps[low_steps < peak].max(initial=-1) + 1,
        low_steps[low_steps > peak].min(initial=len(profile)),
    )


def _find_contrast(
    alignment: WordAlignment, take_sites: Ints, group: Group, rng: np.random.Generator | None
) -> Contrast | None:
    sites = np.unique(take_sites[(group.inside | group.outside)[take_sites]])
    inside = group.inside[sites]
    if min(inside.sum(), (~inside).sum()) < MIN_SIDE_SITE_COUNT:
        return None
    # Sites are the independent observations, so a site's takes are averaged.
    frames = np.stack([alignment.frames[take_sites == site].mean(axis=0) for site in sites])
    masks = inside[None]
    if rng is not None:
        masks = np.vstack([masks, rng.permuted(np.tile(inside, (PERMUTATION_COUNT, 1)), axis=1)])
    profiles = compute_explained_variance(frames, masks)
    maxima, steps = profiles.max(axis=1), find_peak_steps(profiles[0])
    p_value = None if rng is None else float(np.mean(maxima >= maxima[0] * (1 - 1e-5)))
    inside_examples, outside_examples = (
        _select_examples(alignment, side[take_sites], frames[side[sites]].mean(axis=0), steps)
        for side in (group.inside, group.outside)
    )
    concept = alignment.takes[0].item
    return Contrast(
        group.label, concept, profiles[0], steps, p_value, inside_examples, outside_examples
    )


def _select_examples(
    alignment: WordAlignment, take_mask: Mask, mean_frames: Floats, steps: range
) -> tuple[Example, ...]:
    """Return the takes in `take_mask` that are nearest to `mean_frames` in `steps`, one a site."""
    indices = np.flatnonzero(take_mask)
    errors = np.square(alignment.frames[np.ix_(indices, steps)] - mean_frames[steps])
    examples: dict[str, Example] = {}
    for index in indices[np.argsort(errors.sum(axis=(1, 2)), kind="stable")]:
        take, intervals = alignment.takes[index], alignment.intervals[index]
        stretch = float(intervals[steps[0], 0]), float(intervals[steps[-1], 1])
        examples.setdefault(take.site, Example(take, intervals.copy(), stretch))
        if len(examples) == EXAMPLE_COUNT:
            break
    return tuple(examples.values())


def _adjust_contrasts(contrasts: Sequence[Contrast]) -> list[Contrast]:
    p_values = adjust_p_values(np.array([c.p_value for c in contrasts], float), len(contrasts))
    return [replace(c, p_value=p) for c, p in zip(contrasts, p_values.tolist(), strict=True)]
