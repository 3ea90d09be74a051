"""Distances between regions, measured as the accuracy of classifying their speakers."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from cldfdialect import AcousticDistances, DialectError, SpeechData
from cldfdialect.audio.speech_model import DEFAULT_MODEL

Learner = Literal["auto", "logistic", "network", "multiclass"]


@dataclass(frozen=True)
class Classifier:
    """How well a classifier tells the speakers of two regions apart, whatever they say.

    learner: `logistic` regression, the paper's `network`, or its `multiclass` baseline. `auto` is
      `logistic`, or `network` when every region has over 1,000 speakers.
    balance: the columns to balance on, as in `Gender+Age`, or `none`. `auto` is Gender or Sex.
    speaker: the column whose equal values mark the rows of one speaker, or `none`. `auto` is a
      column such as Speaker or Informant.
    min_speakers: a smaller region is left out.
    controls: also classify shuffled labels, silence alone and metadata alone.
    metadata: the columns of that last control. `auto` is all but the regions'.
    probes: for recordings, how much pitch, tilt, formants and rate the classifiers hold. `auto`
      runs them if Parselmouth is installed.
    model: as for `dtw`: a speech model's name or folder, or `mfcc`.
    layer: the model's layer; by default the middle one.
    speechbrain: a SpeechBrain language-identification model, in place of `model`.
    trust: let that model's files run code.
    components: the principal components that a network gets.
    epochs: of a network's training, like `learning_rate` and `batch`.
    tested: networks are trained on new splits until this many speakers a region were tested.
    """

    name: ClassVar[str] = "classifier"
    compares_groups: ClassVar[bool] = True
    citation: ClassVar[str] = (
        "Törö, T., Suni, A. & Šimko, J. (2024). Emergent dialectal patterns: Analysis of regional "
        "variants in a vast corpus of Finnish spontaneous speech using a large-scale "
        "self-supervised model. In Proceedings of Speech Prosody 2024, 37–41."
    )

    learner: Learner = "auto"
    balance: str = "auto"
    min_speakers: int = 5
    controls: bool = True
    metadata: str = "auto"
    probes: bool | Literal["auto"] = "auto"
    model: str = DEFAULT_MODEL
    layer: int | None = None
    speechbrain: str | None = None
    trust: bool = False
    components: int = 256
    epochs: int = 50
    learning_rate: float = 1e-4
    batch: int = 32
    tested: int = 33
    speaker: str = "auto"

    def __post_init__(self) -> None:
        if self.learner not in get_args(Learner):
            raise DialectError(
                f"classifier: learner must be one of {', '.join(get_args(Learner))}, "
                f"not {self.learner!r}."
            )
        for option in ("min_speakers", "components", "epochs", "batch", "tested"):
            minimum = 3 if option == "min_speakers" else 1
            if (value := getattr(self, option)) < minimum:
                raise DialectError(f"classifier: {option} must be at least {minimum}, not {value}.")
        if not 0 < self.learning_rate <= 1:
            raise DialectError(
                f"classifier: learning_rate must be in (0, 1], not {self.learning_rate}."
            )
        if self.speechbrain and not self.trust:
            raise DialectError(
                "classifier: a SpeechBrain model's files can run arbitrary code. If you trust "
                f"{self.speechbrain}, add trust=true."
            )

    def listen(self, speech: SpeechData) -> AcousticDistances:
        from cldfdialect_acoustic.classifier.pipeline import classify_regions

        return classify_regions(speech, self)
