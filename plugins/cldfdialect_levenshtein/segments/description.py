"""Descriptions of segments: the CLTS name, and the marks of American atlases."""

from dataclasses import dataclass

from cldfdialect import BOUNDARY, SegmentInput
from cldfdialect.kernels.clts import get_clts_name


@dataclass(frozen=True)
class Description:
    name: str
    """The CLTS name; empty for a segment that is not in CLTS."""
    stress: str
    superscript: bool
    barred: bool

    @property
    def words(self) -> list[str]:
        return self.name.split()


def describe_inventory(data: SegmentInput) -> list[Description]:
    """Describe each segment of the inventory, and add a warning for those without features."""
    descriptions = [_describe_segment(segment) for segment in data.inventory]
    pairs = list(zip(data.inventory, descriptions, strict=True))[BOUNDARY + 1 :]
    if unknown := [
        segment for segment, description in pairs if not description.name and segment.strip("ˈˌ˘")
    ]:
        data.notes.append(
            f"No features are known for {' '.join(unknown[:20])}{' …' * (len(unknown) > 20)}. "
            "Replacing one of these costs as much as deleting a segment."
        )
    return descriptions


def _describe_segment(segment: str) -> Description:
    sound = segment.lstrip("ˈˌ")
    stress = segment.removesuffix(sound)
    return Description(get_clts_name(sound), stress, sound.startswith("{"), "˗" in sound)
