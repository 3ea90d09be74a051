"""The demo as a Lexibank dataset, which also publishes its dialect areas."""

import argparse
import dataclasses
from pathlib import Path

import pylexibank
from cldfdialect_demo.generator import simulate_atlas

import cldfdialect


@dataclasses.dataclass
class Site(pylexibank.Language):
    """A fictitious site. `Area` is the area whose sound changes were applied to its forms."""

    Area: str | None = None


class Dataset(cldfdialect.DialectAnalyses, pylexibank.Dataset):
    dir = Path(__file__).parent
    id = "demo"
    language_class = Site
    dialect_options = {"context": True}  # noqa: RUF012

    def cmd_makecldf(self, args: argparse.Namespace) -> None:
        atlas, writer = simulate_atlas(), args.writer
        for site in atlas.sites:
            writer.add_language(
                ID=site.name,
                Name=site.name,
                Latitude=site.latitude,
                Longitude=site.longitude,
                Area=site.area,
            )
        for concept in atlas.concepts:
            writer.add_concept(ID=concept, Name=concept)
        for number, form in enumerate(atlas.forms, 1):
            spelling = "".join(form.segments)
            lexeme = writer.add_form_with_segments(
                Language_ID=form.site,
                Parameter_ID=form.concept,
                Value=spelling,
                Form=spelling,
                Segments=list(form.segments),
            )
            writer.add_cognate(lexeme=lexeme, ID=number, Cognateset_ID=form.cognate_set)
