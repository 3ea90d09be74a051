"""Compare `tones="symbols"` and `tones="contours"` against the expert groups of Sinitic."""

import numpy as np
from sklearn.metrics import adjusted_rand_score, roc_auc_score

import cldfdialect as cd
from harness import get_data_directory, print_measurement

for name in ("liusinitic", "beidasinitic"):
    wordlist = cd.load(get_data_directory() / "lexibank" / name)
    for tones in ("symbols", "contours"):
        distances = cd.distances(wordlist, tones=tones)
        groups = np.array(distances.sites.columns["DialectGroup"])
        pairs = np.triu_indices(len(groups), 1)
        auc = roc_auc_score((groups[:, None] != groups)[pairs], distances.matrix[pairs])
        indices = [
            adjusted_rand_score(groups, areas.assignment)
            for clusterer in (None, "ward")
            for areas in [cd.cluster(distances, areas=len(set(groups)), clusterer=clusterer)]
        ]
        print_measurement(
            f"{name}, tones={tones}",
            "adjusted Rand index {:.2f} (ward: {:.2f}), AUC {:.3f}".format(*indices, auc),
        )
