"""Trees as Newick and NEXUS."""

import re
from collections.abc import Sequence

from cldfdialect._utils.log import log
from cldfdialect.exceptions import format_list
from cldfdialect.model.tree import Tree

RESERVED_CHARACTERS = r"[\s()\[\]:;,']"
"""The characters that an unquoted Newick label cannot contain."""


def format_newick(tree: Tree, labels: Sequence[str] | None = None) -> str:
    """Return `tree` in Newick format, with support values as the labels of internal nodes.

    `labels` are the tokens of the leaves; by default the site IDs, quoted where necessary.
    The path length between two leaves equals their merge height. A merge below one of its
    children (an inversion) is raised to that child's height, because few programs accept
    negative branch lengths.
    """
    nodes = list(labels or map(quote_label, tree.leaves))
    levels = [0.0] * len(nodes)
    for merge_index, (children, height) in enumerate(
        zip(tree.children.tolist(), tree.heights, strict=True)
    ):
        level = max(height / 2, *(levels[child] for child in children))
        branches = ",".join(f"{nodes[child]}:{level - levels[child]:.9g}" for child in children)
        for child in children:
            nodes[child] = ""  # Otherwise a chain of n merges takes O(n²) memory.
        # A support of "1" instead of "1.0" would be a key of NEXUS's TRANSLATE table.
        support = "" if tree.support is None else round(float(tree.support[merge_index]), 6)
        nodes.append(f"({branches}){support}")
        levels.append(level)
    return f"{nodes[-1]};"


def format_unquoted_newick(tree: Tree) -> str:
    """Return `tree` in Newick format, with `_` for each reserved character in a label.

    R's ape keeps the quotes of a quoted label, and reads one with an apostrophe as NA.
    """
    return format_newick(tree, _replace_characters(tree.leaves, RESERVED_CHARACTERS))


def format_nexus(tree: Tree) -> str:
    """Return `tree` as a NEXUS file with a TAXA and a TREES block.

    R's ape unquotes labels only in a TRANSLATE table, and takes brackets and semicolons for syntax
    even there.
    """
    labels = list(map(quote_label, _replace_characters(tree.leaves, r"[\[\];]")))
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    rows = ",\n".join(f"    {n} {label}" for n, label in zip(numbers, labels, strict=True))
    return (
        f"#NEXUS\nBEGIN TAXA;\n  DIMENSIONS NTAX={len(labels)};\n"
        f"  TAXLABELS {' '.join(labels)};\nEND;\n"
        f"BEGIN TREES;\n  TRANSLATE\n{rows}\n  ;\n"
        f"  TREE areas = [&R] {format_newick(tree, numbers)}\nEND;"
    )


def _replace_characters(site_ids: Sequence[str], pattern: str) -> list[str]:
    """Return unique labels with `_` for each match of `pattern`, and warn about the changes."""
    used_labels, labels, changes = set(site_ids), [], []
    for site in site_ids:
        if (label := re.sub(pattern, "_", site)) != site:
            while label in used_labels:
                label += "_"
            used_labels.add(label)
            changes.append(f"{site} as {label}")
        labels.append(label)
    if changes:
        log.warning(f"The tree labels some sites with underscores: {format_list(changes, 3)}.")
    return labels


def quote_label(label: str) -> str:
    """Return `label` as one Newick or NEXUS token. An unquoted `_` would be read as a space."""
    return (
        label
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", label)
        else "'" + label.replace("'", "''") + "'"
    )
