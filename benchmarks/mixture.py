"""The `mixture` clusterer on Dutch613, against scikit-learn's NMF of the same sparse matrix."""

import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

import cldfdialect as cd
from cldfdialect.analysis.clustering.features import compute_variant_frequencies
from cldfdialect.kernels.cuts import iter_balanced_cuts
from cldfdialect.kernels.factorisation import factorise
from cldfdialect.kernels.trees import build_tree, to_condensed
from harness import get_data_directory, print_speedup, print_with_limit, time_call


def benchmark_factorisation(distances, component_count):
    variants = compute_variant_frequencies(distances)
    # scikit-learn has no missing values, so both fit the missing cells as zeros.
    variants = variants._replace(attested=np.ones_like(variants.attested))
    matrix = csr_array((variants.frequency, (variants.site, variants.variant)))
    peer = NMF(component_count, random_state=0)

    def fit():
        tree = build_tree(distances.sites.ids, to_condensed(distances.matrix), "ward")
        [(cut, _)] = iter_balanced_cuts(tree, distances.matrix, [component_count])
        return factorise(variants, np.eye(component_count)[cut])

    label = f"`mixture` with {component_count} components against scikit-learn's `NMF`"
    print_speedup(label, time_call(fit), time_call(lambda: peer.fit(matrix)), 2)
    loss_ratio = fit().loss / peer.reconstruction_err_**2
    print_with_limit("The same: ratio of the losses", round(loss_ratio, 4), 1, "x")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    dutch_distances = cd.distances(get_data_directory() / "gabmap/Dutch613.txt")
    for count in (3, 5, 10):
        benchmark_factorisation(dutch_distances, count)
