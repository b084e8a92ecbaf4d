"""Files with unsigned metadata."""

import struct
import zlib

from PIL import Image

from tests.support.credentials import SOURCE_TYPES
from tests.support.pictures import encoded

TINY = Image.new("RGB", (32, 32), "teal")


def xmp(attributes="", elements=""):
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
    <x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:iptc="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
      xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:mm="http://ns.adobe.com/xap/1.0/mm/"
      xmlns:TC260="http://www.tc260.org.cn/ns/AIGC/1.0/" {attributes}>{elements}</rdf:Description>
    </rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()


def source_type(term):
    return xmp(f'iptc:DigitalSourceType="{SOURCE_TYPES}{term}"')


MADE_BY_AI = source_type("trainedAlgorithmicMedia")


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_with(*chunks):
    """The chunks come after the pixels, where a reader of headers would miss them."""
    data = encoded(TINY, "PNG")
    return data[:-12] + b"".join(chunks) + data[-12:]


def png_with_text(text):
    return png_with(*(chunk(b"tEXt", f"{keyword}\0{value}".encode()) for keyword, value in text.items()))
