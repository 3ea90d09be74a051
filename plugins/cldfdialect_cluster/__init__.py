"""The built-in clusterers."""

from cldfdialect import hookimpl
from cldfdialect_cluster.cophenetic import Cophenetic, CopheneticPublished
from cldfdialect_cluster.cosine import Cosine
from cldfdialect_cluster.linkages import LINKAGE_CLUSTERERS
from cldfdialect_cluster.mixture import Mixture
from cldfdialect_cluster.spectral import BipartiteSpectral
from cldfdialect_cluster.stability import Bootstrap, Noisy
from cldfdialect_cluster.unsquared import UnsquaredWard


@hookimpl
def dialect_plugins() -> list[type]:
    return [
        Cosine,
        Cophenetic,
        CopheneticPublished,
        *LINKAGE_CLUSTERERS,
        UnsquaredWard,
        Noisy,
        Bootstrap,
        BipartiteSpectral,
        Mixture,
    ]
