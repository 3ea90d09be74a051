"""Benchmark the accuracy and the speed of `cognates='auto'` against LingPy's SCA clustering."""

import sys
from pathlib import Path

import cldfdialect as cd
from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect_sca.lingpy_import import import_lingpy
from harness import get_data_directory, print_measurement, time_call

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.bcubed import compute_bcubed, list_judged_items, score_cognate_mode

DATASETS = ("deepadungpalaung", "crossandean", "leeainu", "cals", "liusinitic", "iecor")
SCA_THRESHOLD = 0.45


def score_lingpy(wordlist):
    """Return the B-cubed F-score of LingPy's SCA clustering: of morphemes if the judgements are
    partial, and otherwise of whole words.
    """
    items, responses = list_judged_items(wordlist), wordlist.responses
    table = {0: ["doculect", "concept", "tokens"]}
    for response, _, _ in items:
        labels = [str(responses.site[response]), str(responses.concept[response])]
        table[int(response) + 1] = [*labels, list(wordlist.get_form(responses.form[response]))]
    is_partial = len(items) >= len(table)
    with import_lingpy() as lingpy:
        from lingpy.compare.partial import Partial

        peer = (Partial if is_partial else lingpy.LexStat)(table)
        cluster = peer.partial_cluster if is_partial else peer.cluster
        cluster(method="sca", threshold=SCA_THRESHOLD, cluster_method="upgma", ref="labels")
    predicted = []
    for response, position, _ in items:
        label = peer[int(response) + 1, "labels"]
        offset = position - wordlist.form_starts[responses.form[response]]
        morpheme = wordlist.get_form(responses.form[response])[:offset].count("+")
        predicted.append(label[morpheme] if is_partial else label)
    return compute_bcubed(predicted, [gold_set for _, _, gold_set in items])[2]


def main():
    data = get_data_directory()
    for name in sys.argv[1:] or DATASETS:
        wordlist = cd.load(data / "lexibank" / name)
        precision, recall, f_score = score_cognate_mode(wordlist, "auto")
        print_measurement(
            f"B-cubed F of estimated cognates on {name}, beside LingPy's SCA",
            f"{f_score:.3f} (precision {precision:.2f}, recall {recall:.2f}) against "
            f"{score_lingpy(wordlist):.3f}; "
            f"one set per concept {score_cognate_mode(wordlist, 'concept')[2]:.3f}",
        )
    for path in (data / "lexibank" / "alt", data / "gabmap" / "Dutch613.txt"):
        wordlist = cd.load(path)
        seconds = time_call(lambda wordlist=wordlist: build_cognate_sets(wordlist, "auto"))
        print_measurement(f"Estimating the cognates of {path.stem}", f"{seconds:.2g} s")


if __name__ == "__main__":
    main()
