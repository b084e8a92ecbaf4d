"""The XMP properties that label an image as AI's."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from chromatell.provenance.containers import MAX_TEXT_BYTES

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_IPTC = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
SOURCE_TYPE = f"{_IPTC}DigitalSourceType"
AI_SYSTEM = f"{_IPTC}AISystemUsed"
AIGC_LABEL = "{http://www.tc260.org.cn/ns/AIGC/1.0/}AIGC"
# The parser copies a namespace into every name that uses it, so a long one is a bomb.
_LONG_NAMESPACE = re.compile(rb"""\sxmlns[^=\s]*+\s*+=\s*+("[^"]{200}|'[^']{200})""")


def read_xmp(packet: bytes) -> dict[str, str]:
    """Give the image's own properties, by qualified name, if a label may be among them.

    Nested ones are left out: editors keep the metadata of every file that was placed in the image.
    """
    if len(packet) > MAX_TEXT_BYTES or not (b"DigitalSourceType" in packet or b"AIGC" in packet):
        return {}
    xml = packet[packet.find(b"<") : packet.rfind(b">") + 1]
    if b"\0" in xml or _LONG_NAMESPACE.search(xml):  # UTF-16 would hide it from the pattern.
        return {}
    try:
        root = fromstring(xml, forbid_dtd=True)
    except (ParseError, ValueError, LookupError):  # The last is for an unknown encoding.
        return {}
    properties: dict[str, str] = {}
    for description in next(root.iter(f"{_RDF}RDF"), root).iterfind(f"{_RDF}Description"):
        properties |= description.attrib | {child.tag: _value(child) for child in description}
    return properties


def _value(element: Element) -> str:
    return element.get(f"{_RDF}resource") or element.findtext(f"*/{_RDF}li") or element.text or ""
