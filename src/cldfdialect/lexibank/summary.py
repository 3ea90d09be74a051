"""A Markdown summary of a dataset's dialect areas, for its README."""

import math
import re
from collections.abc import Iterable

from cldfdialect._utils.version import VERSION
from cldfdialect.analysis.alignment.tables import format_word
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.correspondences.model import Correspondence, Correspondences
from cldfdialect.analysis.evaluation.model import Quality
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, Shibboleths
from cldfdialect.exceptions import format_count
from cldfdialect.model.areas import Clustering
from cldfdialect.model.saved import STRUCTURE_METADATA, WORDLIST_METADATA

SUMMARY_FILENAME, FIGURE_FILENAME = "README.md", "areas.png"
MAX_CELL_ENTRY_COUNT = 3


def format_summary(
    correspondences: Correspondences,
    shibboleths: Shibboleths,
    quality: Quality | None,
    is_map: bool,
) -> str:
    """Return the Markdown page. Correspondences and variants with a caution are omitted."""
    groups, sites = correspondences.groups, shibboleths.distances.sites
    noun = "area" if groups.is_clustered else "group"
    sentences = [
        f"{format_count(len(groups.members), noun)} among {format_count(len(sites), 'site')}."
    ]
    if isinstance(groups.areas, Clustering):
        sentences.append(describe_structure(groups.areas))
    if quality and not math.isnan(quality.alpha):
        sentences.append(f"Cronbach's alpha of the distances is {quality.alpha:.2f}.")

    rows = [
        (noun.capitalize(), "Sites", "Most typical", "Sounds", "Words"),
        ("---", "---:", "---", "---", "---"),
    ]
    for entry, group_shibboleths in zip(
        correspondences.by_group, shibboleths.by_group, strict=True
    ):
        group = entry.group
        rows.append(
            (
                _format_cell([group.label]),
                f"{int(group.inside.sum()):,}",
                _format_cell(sites.names[sites.index[site]] for site in group.typical_sites),
                _format_cell(
                    _format_correspondence(pair) for pair in entry.pairs if not pair.cautions
                ),
                _format_cell(_format_variants(group_shibboleths)),
            )
        )
    blocks = [
        "# Dialect areas",
        " ".join(sentences),
        f"![{'Map' if is_map else 'Tree'} of the {noun}s]({FIGURE_FILENAME})",
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        "A pair x : y means that these sites say x where the others say y; - is no sound. "
        "Only sounds and words that stand out beyond chance are listed.",
        f"Computed by cldfdialect {VERSION}. The areas, distances and correspondences are in a "
        f"[StructureDataset]({STRUCTURE_METADATA}), whose metadata names every option, and the "
        f"alignments in a [Wordlist]({WORDLIST_METADATA}).",
    ]
    return "\n\n".join(blocks) + "\n"


def format_section(page: str, directory: str) -> str:
    """Return `page` as a subsection, with its links prefixed by the relative path `directory`."""
    return "#" + page.replace("](", f"]({directory}/")


def _format_correspondence(pair: Correspondence) -> str:
    environment = f" / {pair.context.environment}" if pair.context else ""
    example = f"{format_word(pair.example.inside)} : {format_word(pair.example.outside)}"
    return f"{pair.pair}{environment} ({example})"


def _format_variants(shibboleths: GroupShibboleths) -> list[str]:
    variants = (row for row in shibboleths.variants if not row.caution)
    return [f"{row.form} ‘{row.name}’" for row in variants]


def _format_cell(texts: Iterable[str]) -> str:
    """Return the first `MAX_CELL_ENTRY_COUNT` of `texts` as a table cell, with Markdown escaped."""
    lines = (" ".join(text.split()) for text in list(texts)[:MAX_CELL_ENTRY_COUNT])
    return "<br>".join(re.sub(r"([\\`*_\[\]<>|&~$@]|(?<=\])\()", r"\\\1", s) for s in lines) or "–"
