"""KML: each placemark is a row."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from geosift.errors import InvalidInputError
from geosift.settings import Settings
from geosift.tweets.markup import without_tags
from geosift.tweets.networks.nested import Json
from geosift.tweets.rows import CutShortError, Row, check_size


def read_kml(pieces: Iterable[str], limits: Settings) -> Iterator[Row]:
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    parents, number, held = list[Element](), 0, 0
    try:
        for piece in pieces:
            if "<!ENTITY" in piece:
                raise InvalidInputError("KML that declares entities cannot be read")
            check_size(held := held + len(piece), limits)
            parser.feed(piece)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, Element)
                if event == "start":
                    parents.append(element)
                    if len(parents) > limits.max_nesting:
                        raise InvalidInputError("the KML is nested deeper than GEOSIFT_MAX_NESTING")
                elif parents.pop().tag.endswith("Placemark") and parents:
                    number, held = number + 1, 0
                    yield Row(f"placemark {number}", _columns(element))
                    parents[-1].remove(element)
        parser.close()
    except (ParseError, UnicodeError) as error:
        raise CutShortError(f"after placemark {number}", f"not valid KML: {error}") from None


def _columns(placemark: Element) -> Json:
    name = (placemark.findtext("{*}name") or "").strip()
    columns: Json = {
        "description": without_tags(placemark.findtext("{*}description") or "") or name
    }
    if name != columns["description"]:
        columns["handle" if name.startswith("@") else "title"] = name.removeprefix("@")
    if when := placemark.findtext(".//{*}when") or placemark.findtext(".//{*}begin"):
        columns["timestamp"] = when
    if point := placemark.findtext(".//{*}Point/{*}coordinates"):
        columns["lon_lat"] = point.strip().split(",")[:2]
    for data in (*placemark.iterfind(".//{*}Data"), *placemark.iterfind(".//{*}SimpleData")):
        columns[data.get("name", "")] = data.findtext("{*}value") or data.text
    return columns
