"""Rendering of the HTML page from the template, styles and scripts in `page/`."""

import base64
import hashlib
import json
import re
from graphlib import TopologicalSorter
from html import escape
from importlib.resources import files
from string import Template

from cldfdialect._utils.version import VERSION
from cldfdialect.io.writers.serialization import to_json_value
from cldfdialect.plotting.geometry.font import build_font_face
from cldfdialect.reporting.encoding import encode_json
from cldfdialect.reporting.findings import format_subtitle, list_findings
from cldfdialect.reporting.methods import render_methods
from cldfdialect.reporting.model import Report
from cldfdialect.reporting.payload import build_payload

_PAGE_DIRECTORY = files(__package__) / "page"
_STYLESHEETS = ("base", "layout", "map", "panel", "tables", "charts", "takes", "quiz")
_IMPORT_PATTERN = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_MIN_COMPRESSED_LENGTH = 20_000
_PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))


def render_report(report: Report) -> str:
    sections = {name: _dump_json(value) for name, value in build_payload(report).items()}
    data = ",".join(f'"{name}":{_compress_section(text)}' for name, text in sections.items())
    main_finding, *other_findings = map(escape, list_findings(report, with_areas=False))
    script = _bundle_scripts("main.js")
    styles = [
        (_PAGE_DIRECTORY / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLESHEETS
    ]
    font = build_font_face(
        "".join(sorted({*_PRINTABLE_ASCII}.union(report.title, *sections.values())))
    )
    return Template((_PAGE_DIRECTORY / "page.html").read_text("utf-8")).substitute(
        generator=f"cldfdialect {VERSION}",
        script_hash=f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}",
        title=escape(report.title),
        size=escape(format_subtitle(report)),
        styles="\n".join([font, *styles]),
        summary=main_finding,
        findings=f'<p class="lead">{main_finding}</p><p>{" ".join(other_findings)}</p>',
        methods=render_methods(report),
        # Escaping "<" prevents a string in the data from closing the script element.
        data=f"{{{data}}}".replace("<", r"\u003c"),
        script=script,
    )


def _dump_json(value: object) -> str:
    return json.dumps(to_json_value(value), ensure_ascii=False, separators=(",", ":"))


def _compress_section(text: str) -> str:
    """Return the JSON `text`, or its compressed encoding if that is worthwhile."""
    if len(text) < _MIN_COMPRESSED_LENGTH or text.startswith('{"type":'):  # An encoded array.
        return text
    return min(text, _dump_json(encode_json(text)), key=len)


def _bundle_scripts(entry_module: str) -> str:
    """Concatenate `entry_module` and its imports in dependency order.

    The modules share one scope afterwards, so their top-level names must be unique.
    """
    sources: dict[str, str] = {}
    pending = [entry_module]
    while pending:
        if (name := pending.pop()) not in sources:
            sources[name] = (_PAGE_DIRECTORY / "scripts" / name).read_text("utf-8")
            pending += _IMPORT_PATTERN.findall(sources[name])
    order = TopologicalSorter(
        {name: _IMPORT_PATTERN.findall(text) for name, text in sources.items()}
    )
    bundle = "\n".join(_IMPORT_PATTERN.sub("", sources[name]) for name in order.static_order())
    return re.sub(r"^export ", "", bundle, flags=re.MULTILINE)
