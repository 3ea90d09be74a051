"""Conversion of raw or pre-segmented transcriptions to normalized segments."""

from cldfdialect.io.readers.segmentation.ipa import segment
from cldfdialect.io.readers.segmentation.normalization import normalize_segment
from cldfdialect.io.readers.segmentation.supplied import parse_segments

__all__ = ["normalize_segment", "parse_segments", "segment"]
