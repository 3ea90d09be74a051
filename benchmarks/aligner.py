"""Benchmark the `progressive` aligner against LingPy's, and the align and shibboleths commands."""

from dataclasses import dataclass, field

import cldfdialect as cd
from cldfdialect_sca import Progressive, Sca
from harness import get_data_directory, measure_command, print_measurement, print_speedup, time_call


@dataclass
class TimedAligner:
    """An aligner wrapper that records run times, so that all aligners get the same distinct
    forms.
    """

    aligner: cd.Aligner
    repeats: int
    times: list = field(default_factory=list, init=False)
    name = "timed"

    def align(self, sets):
        aligned = []
        self.times.append(time_call(lambda: aligned.append(self.aligner.align(sets)), self.repeats))
        return aligned[0]


def time_aligner(wordlist, aligner, repeats, **options):
    timed_aligner = TimedAligner(aligner, repeats)
    cd.align(wordlist, aligner=timed_aligner, cognates="concept", **options)
    return timed_aligner.times[0]


def main():
    data = get_data_directory()
    dutch_file = data / "gabmap" / "Dutch613.txt"
    alt, dutch = cd.load(data / "lexibank" / "alt"), cd.load(dutch_file)
    # ALT goes first and is repeated, to exclude import and compilation time.
    progressive_seconds, lingpy_seconds = (
        time_aligner(alt, a, 3, jobs=1) for a in (Progressive(), Sca())
    )
    print_measurement(
        "Aligning ALT, one thread, beside LingPy",
        f"{progressive_seconds:.3g} s against {lingpy_seconds:.3g} s",
    )
    print_speedup(
        "Aligning Dutch613's distinct forms, one thread, beside LingPy",
        time_aligner(dutch, Progressive(), 3, jobs=1),
        time_aligner(dutch, Sca(), 1),
        30,
    )
    for name in ("align", "shibboleths"):
        usage = measure_command(name, dutch_file, "--format", "tsv")
        print_measurement(
            f"dialect.{name} on Dutch613", f"{usage.seconds:.3g} s, {usage.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
