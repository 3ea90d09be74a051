"""The columns of the sites that describe the survey, and their integer encoding."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.model.arrays import Ints
from cldfdialect.model.sites import Sites

MISSING_VALUES = frozenset({"", "na", "n/a", "nan", "?", "-"})
_SURVEY_COLUMN_PATTERN = re.compile(
    r"f[ie]+ld ?work|veldwerk|transcri|transkri|trascrit|interview|collect(or|ed|ion)|investigat"
    r"|explorator|enquet|encuestador|raccoglitor|elicit|annotat|contributor|survey|questionnaire"
    r"|record(er|ed|ing|ist)|microphone|researcher|compiler"
    r"|\b(worker|team|device|equipment|studio|session|batch|campaign|coder|sources?)\b"
)


def find_survey_columns(sites: Sites) -> list[str]:
    """Return the columns whose names refer to who collected the data, or how."""
    return [name for name in sites.columns if _SURVEY_COLUMN_PATTERN.search(_split_words(name))]


def encode_categories(cells: Sequence[str]) -> Ints:
    """Return a code from 0 for each distinct value of `cells`, and -1 for a missing value."""
    keys = [normalize_key(cell) for cell in cells]
    codes = {key: code for code, key in enumerate(sorted(set(keys) - MISSING_VALUES))}
    return np.array([codes.get(key, -1) for key in keys], int)


def _split_words(name: str) -> str:
    """Return `name` as lowercase ASCII words, split at case changes and punctuation."""
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z]+", " ", ascii_name).lower()
