"""Speaker table columns, as strata for balancing and as features of the metadata control."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cldfdialect import DialectError, SpeechData, format_list, parse_number
from cldfdialect_acoustic.classifier.speakers import MISSING_VALUES, Speaker

GENDER_COLUMNS = ("gender", "sex")
GENDERS = {"female": "f", "woman": "f", "male": "m", "man": "m"}
BIN_COUNT = 3  # a numeric column, such as age, is balanced in quantile bins
MAX_CATEGORY_COUNT = 100


def select_columns(speech: SpeechData, option: str, value: str) -> list[str]:
    """Return the columns that `value` (`auto`, `none` or `A+B`) selects.

    `option` is `balance` or `metadata`.
    """
    columns_by_name = {n.casefold(): n for n in speech.sites.columns if n != speech.groups_column}
    if value.casefold() == "none":
        return []
    if value.casefold() == "auto":
        gender_columns = [
            columns_by_name[name] for name in GENDER_COLUMNS if name in columns_by_name
        ]
        return gender_columns[:1] if option == "balance" else sorted(columns_by_name.values())
    names = [name.strip() for name in value.replace(",", "+").split("+")]
    for name in names:
        if name.casefold() not in columns_by_name:
            raise DialectError(
                f'classifier: {option} names "{name}", but besides the regions the speaker table '
                f"has these columns: {format_list(list(columns_by_name.values())) or 'none'}."
            )
    return [columns_by_name[name.casefold()] for name in names]


def compute_strata(
    speech: SpeechData, speakers: Sequence[Speaker], columns: Sequence[str]
) -> np.ndarray:
    """Return a stratum index per speaker, equal for speakers with equal values in all `columns`."""
    codes = [np.zeros(len(speakers), dtype=int)]
    for column in columns:
        cells = _get_normalised_cells(speech, speakers, column)
        if unknown := [s.name for s, cell in zip(speakers, cells, strict=True) if not cell]:
            speech.note(
                f"No {column} is known for {format_list(unknown)}. They count only against regions "
                "that also have such speakers."
            )
        numbers = _parse_numbers(cells)
        if numbers is not None and len(set(cells) - {""}) > BIN_COUNT:
            bin_edges = np.nanquantile(numbers, np.arange(1, BIN_COUNT) / BIN_COUNT)
            codes.append(np.where(np.isnan(numbers), -1, np.searchsorted(bin_edges, numbers)))
        else:
            codes.append(np.unique(cells, return_inverse=True)[1])
    return np.unique(codes, axis=1, return_inverse=True)[1]


def build_metadata_features(
    speech: SpeechData, speakers: Sequence[Speaker], columns: Sequence[str]
) -> np.ndarray:
    """Return the numeric `columns` unchanged, and an indicator per repeated value of the others."""
    features = []
    for column in columns:
        cells = _get_normalised_cells(speech, speakers, column)
        if (numbers := _parse_numbers(cells)) is not None:
            features.append(np.nan_to_num(numbers, nan=np.nanmedian(numbers)))
        else:
            common = Counter(cells).most_common(MAX_CATEGORY_COUNT)
            features += [np.equal(cells, value) for value, count in common if count > 1]
    return np.array(features, dtype=float).reshape(-1, len(speakers)).T


def _get_normalised_cells(
    speech: SpeechData, speakers: Sequence[Speaker], column: str
) -> list[str]:
    cells = [speech.sites.columns[column][speaker.site].casefold() for speaker in speakers]
    synonyms = GENDERS if column.casefold() in GENDER_COLUMNS else {}
    return ["" if cell in MISSING_VALUES else synonyms.get(cell, cell) for cell in cells]


def _parse_numbers(cells: Sequence[str]) -> np.ndarray | None:
    """Parse `cells` as numbers, with NaN for empty cells. Return None if any is not numeric."""
    numbers = [parse_number(cell) if cell else np.nan for cell in cells]
    return np.array(numbers) if any(cells) and None not in numbers else None
