"""The built-in measures and segment distances."""

from cldfdialect import hookimpl
from cldfdialect_levenshtein.measures.categorical import Goebl, Seguy
from cldfdialect_levenshtein.measures.dialectality import Dialectality
from cldfdialect_levenshtein.measures.levenshtein import Levenshtein
from cldfdialect_levenshtein.measures.numeric import Numeric
from cldfdialect_levenshtein.segments.features import CltsFeatures
from cldfdialect_levenshtein.segments.lamsas import LamsasFeatures
from cldfdialect_levenshtein.segments.plain import Gabmap, SoundClasses, Unit, VowelConsonant
from cldfdialect_levenshtein.segments.pmi import Pmi
from cldfdialect_levenshtein.segments.table import UserTable


@hookimpl
def dialect_plugins() -> list[type]:
    measures = [Levenshtein, Seguy, Goebl, Numeric, Dialectality]
    rule_based = [VowelConsonant, Unit, SoundClasses, Gabmap, CltsFeatures, LamsasFeatures]
    return [*measures, *rule_based, Pmi, UserTable]
