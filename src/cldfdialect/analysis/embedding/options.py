"""The options of `embed`."""

from cldfdialect._utils.options import (
    Pathlike,
    declare_option,
    options_dataclass,
)
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.parallel.options import DeviceOptions


@options_dataclass
class EmbedOptions(LoadOptions, DeviceOptions):
    section = "embedding"

    model: Pathlike | None = declare_option(
        "A wav2vec 2.0, XLS-R, HuBERT, WavLM or Whisper model, by Hugging Face name or "
        "directory; or mfcc. Default: facebook/wav2vec2-base-960h.",
        metavar="NAME",
    )
    layer: int | None = declare_option(
        "The layer to keep. Default: the middle third of the layers is cached, and the means are "
        "those of the middle layer."
    )
