"""Reader for KML and KMZ placemarks, as used by Google Earth and Gabmap."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.archives import open_zip
from cldfdialect.io.readers.geography.features import Feature, build_polygon
from cldfdialect.io.readers.geography.records import Position, SiteRecord, validate_position
from cldfdialect.io.readers.tables import normalize_label


def read_kml(path: Path) -> list[Feature]:
    try:
        root = fromstring(_read_document(path).lstrip())
    except DefusedXmlException as error:
        raise DialectError(
            f"{path} declares XML entities, which are not read. Remove them."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise DialectError(f"{path} is not well-formed KML: {error}.") from error
    except OSError as error:
        raise DialectError(f"Cannot read {path}: {error.strerror}.") from error
    return [
        _parse_placemark(placemark, f"{path}, placemark {number}")
        for number, placemark in enumerate(root.iterfind(".//{*}Placemark"), 1)
    ]


def _read_document(path: Path) -> bytes:
    if path.suffix.lower() == ".kml":
        return path.read_bytes()
    with open_zip(path) as archive:
        for name in archive.namelist():
            if name.lower().endswith(".kml") and not name.startswith("__MACOSX"):
                return archive.read(name)
    raise DialectError(f"{path} contains no .kml file.")


def _parse_placemark(placemark: Element, location: str) -> Feature:
    name = _get_text(placemark.find("{*}name"))
    point = placemark.find(".//{*}Point")
    position = None
    if point is not None:
        positions = _parse_positions(point, location)
        if len(positions) != 1:
            raise DialectError(f'{location}: the point "{name}" needs one longitude,latitude.')
        position = validate_position(*positions[0], f'{location} ("{name}")')
    values = [(data, data.find("{*}value")) for data in placemark.iterfind(".//{*}Data")]
    values += [(data, data) for data in placemark.iterfind(".//{*}SimpleData")]
    columns = {
        normalize_label(data.attrib["name"]): _get_text(value)
        for data, value in values
        if data.get("name")
    }
    polygons = [
        build_polygon(
            [
                _parse_positions(ring, location)
                for side in ("outerBoundaryIs", "innerBoundaryIs")
                for ring in polygon.iterfind(f"{{*}}{side}/{{*}}LinearRing")
            ],
            location,
        )
        for polygon in placemark.iterfind(".//{*}Polygon")
    ]
    return Feature(SiteRecord(name, location, position=position, columns=columns), polygons)


def _get_text(element: Element | None) -> str:
    return "" if element is None else normalize_label((element.text or "").strip())


def _parse_positions(geometry: Element, location: str) -> list[Position]:
    text = " ".join((geometry.findtext("{*}coordinates") or "").split())
    positions = []
    for position in re.sub(" ?, ?", ",", text).split():
        try:
            longitude, latitude, *altitude = map(float, position.split(","))
        except ValueError:
            altitude = [0, 0]
        if len(altitude) > 1:
            raise DialectError(
                f'{location}: "{position}" is not longitude,latitude, as in 5.25,52.5.'
            )
        positions.append((longitude, latitude))
    return positions
