"""LingPy's sound-class alignment."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from cldfdialect import GAP, CognateSets, Ints
from cldfdialect.parallel.execution import track_progress
from cldfdialect_sca.lingpy_import import import_lingpy

SEGMENT_PAIRS_PER_MINUTE = 50_000_000


@dataclass(frozen=True)
class Sca:
    """LingPy's Sound-Class-based Alignment, as the Tuscan paper used it.

    method: `progressive`, or the slower `library`.
    """

    name: ClassVar[str] = "sca"
    citation: ClassVar[str] = (
        "List, J.-M. (2012). SCA: Phonetic alignment based on sound classes. In New Directions in "
        "Logic, Language and Computation, 32–51. Springer."
    )
    depends_on_order: ClassVar[bool] = True

    method: Literal["progressive", "library"] = "progressive"

    def align(self, sets: CognateSets) -> Sequence[Ints]:
        segment_counts = np.diff(sets.form_starts[sets.set_starts]).astype(float)
        if (segment_counts**2).sum() > SEGMENT_PAIRS_PER_MINUTE:
            logging.getLogger("cldfdialect").info(
                "LingPy compares every two forms of a set, on one core, which will take minutes or "
                "longer here. The default aligner, progressive, is far quicker."
            )
        with import_lingpy() as lingpy:
            # LingPy rejects a form without any known sound, so substitute a placeholder.
            classes = [lingpy.sequence.sound_classes.token2class(s, "sca") for s in sets.inventory]
            tokens = dict(enumerate(sets.inventory))
            unknown = {code for code, sound_class in enumerate(classes) if sound_class == "0"}

            def align_forms(forms: list[Ints]) -> Ints:
                words = [form.tolist() for form in forms]
                multiple = lingpy.Multiple(
                    [
                        ["ʔ"] * len(word) if unknown.issuperset(word) else [tokens[c] for c in word]
                        for word in words
                    ]
                )
                if self.method == "library":
                    multiple.lib_align()
                else:
                    multiple.prog_align()
                filled = np.array(multiple.alm_matrix) != "-"
                matrix = np.full(filled.shape, GAP, np.int32)
                matrix[filled] = np.concatenate(forms)
                return matrix

            return list(track_progress(map(align_forms, sets.forms), len(sets.forms), "Aligning"))
