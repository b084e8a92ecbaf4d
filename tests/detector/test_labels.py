import json
import struct
import tracemalloc
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import IFD, Base

import chromatell.decode  # noqa: F401  It registers HEIF.
from chromatell.provenance import Findings, read_provenance
from chromatell.provenance.statement import MAX_NAME_LENGTH, safe_name
from tests.support.credentials import SOURCE_TYPES
from tests.support.labels import MADE_BY_AI, TINY, chunk, png_with, png_with_text, source_type, xmp
from tests.support.pictures import encoded

AI_TYPE = f"{SOURCE_TYPES}trainedAlgorithmicMedia"
WEB_UI = "a cat\nNegative prompt: dog\nSteps: 20, Sampler: Euler a, CFG scale: 7, Seed: 1, Size: 512x512"
JOB = "Job ID: 00000000-1111-2222-3333-444444444444"


def claim(data):
    findings = read_provenance(data)
    found = findings.provenance and findings.provenance["claim"]
    assert findings.declared == (found == "made")
    return found


def exif_with(tags, main_tags=()):
    exif = Image.Exif()
    exif.update(main_tags)
    exif[IFD.Exif] = tags
    return exif.tobytes()


def with_xmp(packet, file_format):
    if file_format == "PNG":
        return png_with(chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(packet)))
    if file_format == "GIF":
        data = encoded(TINY, "GIF", comment="first")
        block = b"\x21\xff\x0bXMP DataXMP" + packet + b"\1" + bytes(range(255, -1, -1)) + b"\0"
        return data.replace(b"\x21\xfe\x05first", block + b"\x21\xfe\x05first")
    return encoded(TINY, file_format, xmp=packet)


FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF"]
LABELLED = [with_xmp(MADE_BY_AI, file_format) for file_format in FORMATS]


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_source_type_is_read_in_every_format_and_its_absence_says_nothing(file_format):
    findings = read_provenance(with_xmp(MADE_BY_AI, file_format))
    assert findings.provenance == {"claim": "made", "signature": "unsigned", "signer": None, "tool": None}
    assert [evidence["code"] for evidence in findings.evidence] == ["made_with_ai", "unsigned"]
    assert read_provenance(encoded(TINY, file_format)) == Findings()


@pytest.mark.parametrize(
    ("packet", "expected"),
    [
        (xmp(elements=f"<iptc:DigitalSourceType>\n {AI_TYPE}\n</iptc:DigitalSourceType>"), "made"),
        (xmp(elements=f'<iptc:DigitalSourceType rdf:resource="{AI_TYPE}"/>'), "made"),
        (xmp('iptc:DigitalSourceType="trainedAlgorithmicMedia"') + b"\0\0", "made"),
        (source_type("compositeWithTrainedAlgorithmicMedia"), "edited"),
        (source_type("algorithmicMedia"), None),
        (source_type("digitalCapture"), None),
        (xmp(elements=f'<dc:description>iptc:DigitalSourceType="{AI_TYPE}"</dc:description>'), None),
        (xmp(elements=f'<mm:Pantry><rdf:Description iptc:DigitalSourceType="{AI_TYPE}"/></mm:Pantry>'), None),
        (MADE_BY_AI.replace(b"</rdf:RDF>", b""), None),
    ],
    ids=["element", "resource", "bare", "composite", "fractal", "photo", "caption", "placed file", "broken"],
)
def test_only_the_images_own_source_type_counts(packet, expected):
    assert claim(encoded(TINY, xmp=packet)) == expected


def test_imagemagicks_form_of_xmp():
    profile = f"\nxmp\n{len(MADE_BY_AI):8}\n{MADE_BY_AI.hex(chr(10), 36)}\n".encode()
    assert claim(png_with(chunk(b"zTXt", b"Raw profile type xmp\0\0" + zlib.compress(profile)))) == "made"


def novelai(request):
    return {"Software": "NovelAI", "Comment": json.dumps({"request_type": request})}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ({"parameters": WEB_UI}, "made"),
        ({"parameters": f"{WEB_UI}, Denoising strength: 0.5, Hires upscale: 2"}, "made"),
        ({"parameters": f"{WEB_UI}, ADetailer denoising strength: 0.4, ADetailer mask blur: 4"}, "made"),
        ({"parameters": f"{WEB_UI}, Denoising strength: 0.5"}, "edited"),
        ({"parameters": f"{WEB_UI}, Mask blur: 4"}, "edited"),
        ({"parameters": f'{WEB_UI}, ControlNet 0: "Weight: 1, Module: inpaint_only"'}, "edited"),
        ({"parameters": f"{WEB_UI}, Version: Fooocus v2.5.5"}, "edited"),
        ({"parameters": '{"version": "Fooocus v2.5.5", "base_model": "xl"}'}, "edited"),
        ({"postprocessing": "Postprocess upscale by: 2, Postprocess upscaler: R-ESRGAN 4x+"}, "edited"),
        ({"postprocessing": "Postprocess upscale by: 2, Postprocess upscaler: Lanczos"}, None),
        ({"parameters": '{"sui_image_params": {"steps": 20}}'}, "made"),
        ({"parameters": '{"sui_image_params": {"initimagecreativity": 0.6}}'}, "edited"),
        ({"invokeai_metadata": '{"generation_mode": "sdxl_txt2img"}'}, "made"),
        ({"invokeai_metadata": '{"generation_mode": "flux_txt2img", "ref_images": [{}]}'}, "edited"),
        ({"invokeai_metadata": '{"generation_mode": "inpaint"}'}, "edited"),
        ({"sd-metadata": '{"image": {"type": "txt2img"}}'}, "made"),
        (novelai("PromptGenerateRequest"), "made"),
        (novelai("Img2ImgRequest"), "edited"),
        ({"Description": f"a cat --v 6 {JOB}"}, "made"),
        ({"Description": f"Wedding prints. {JOB}"}, None),
        ({"Description": WEB_UI, "Comment": "Not made with Midjourney or Stable Diffusion"}, None),
        ({"parameters": "Steps: 20, Stairs: 2", "prompt": "Inktober, day 3"}, None),
    ],
)
def test_generators_settings(text, expected):
    assert claim(png_with_text(text)) == expected


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize(
    ("prefix", "encoding"),
    [(b"UNICODE\0", "utf-16-be"), (b"UNICODE\0", "utf-16-le"), (b"ASCII\0\0\0", "utf-8")],
)
def test_settings_in_exif(file_format, prefix, encoding):
    exif = exif_with({Base.UserComment: prefix + f"猫 {WEB_UI}".encode(encoding)})
    assert claim(encoded(TINY, file_format, exif=exif)) == "made"


def test_the_milder_of_two_labels_holds():
    exif = exif_with({Base.UserComment: f"{WEB_UI}, Mask blur: 4".encode()})
    assert claim(encoded(TINY, exif=exif, xmp=MADE_BY_AI)) == "edited"


def node(kind, **inputs):
    """An input that names a node is a link to it."""
    return {
        "class_type": kind,
        "inputs": {name: [to, 0] if isinstance(to, str) else to for name, to in inputs.items()},
    }


GRAPH = {
    "model": node("CheckpointLoaderSimple"),
    "text": node("CLIPTextEncode", clip="model"),
    "photo": node("LoadImage"),
    "start": node("EmptyLatentImage"),
    "draw": node("KSampler", model="model", positive="text", latent_image="start", steps=20),
    "result": node("VAEDecode", samples="draw"),
    "save": node("SaveImage", images="result"),
}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        pytest.param({}, "made", id="from text"),
        pytest.param({"model": node("IPAdapterAdvanced", image="photo")}, "made", id="style reference"),
        pytest.param({"start": node("VAEEncode", pixels="photo")}, "edited", id="img2img"),
        pytest.param({"text": node("TextEncodeQwenImageEdit", image="photo")}, "edited", id="instruction"),
        pytest.param(
            {"text": node("TextEncodeQwenImageEdit", image1="photo"), "photo": node("Webcam")},
            "edited",
            id="unknown loader",
        ),
        pytest.param({"result": node("ImageUpscaleWithModel", image="photo")}, "edited", id="upscale"),
        pytest.param({"result": node("ImageScale", image="photo")}, None, id="resize"),
    ],
)
def test_a_comfyui_graph_is_followed_back_from_its_output(changes, expected):
    graph = json.dumps(GRAPH | changes)
    assert claim(png_with_text({"prompt": graph})) == expected
    assert claim(encoded(TINY, "WEBP", exif=exif_with({}, {Base.Model: f"prompt:{graph}"}))) == expected


@pytest.mark.parametrize(("value", "expected"), [("1", "made"), ("2", None), ("3", None)])
def test_chinas_label_counts_only_when_it_is_certain(value, expected):
    label = json.dumps({"Label": value, "ContentProducer": "0011"})
    comment = {Base.UserComment: f'{{"AIGC": {label}}}'.encode()}
    assert claim(encoded(TINY, xmp=xmp(elements=f"<TC260:AIGC>{label}</TC260:AIGC>"))) == expected
    assert claim(png_with_text({"AIGC": label})) == expected
    assert claim(encoded(TINY, exif=exif_with(comment))) == expected
    assert claim(encoded(TINY, exif=exif_with(comment | {Base.ExposureTime: 0.01}))) == (
        expected and "edited"
    )


def xml_bomb():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return encoded(TINY, xmp=f'<!DOCTYPE x [<!ENTITY e0 "AIGC">{entities}]><x>&e9;</x>'.encode())


def namespace_bomb():
    elements = "".join(f"<a{number}/>" for number in range(1000))
    return with_xmp(f'<AIGC xmlns="{"x" * 100_000}">{elements}</AIGC>'.encode(), "PNG")


def zip_bombs():
    return png_with(
        *[chunk(b"zTXt", b"parameters\0\0" + zlib.compress(WEB_UI.encode() + bytes(1 << 25)))] * 50
    )


def overlapping_tags():
    tags = b"".join(struct.pack(">HHII", tag, 7, 1 << 20, 8) for tag in range(60_000))
    return png_with(chunk(b"eXIf", b"MM\0*\0\0\0\x08" + struct.pack(">H", 60_000) + tags + bytes(1 << 20)))


def deep_json():
    return png_with_text({"prompt": '{"a":' * 100_000})


@pytest.mark.parametrize("make", [xml_bomb, namespace_bomb, zip_bombs, overlapping_tags, deep_json])
def test_hostile_metadata_takes_little_memory(make):
    data = make()
    tracemalloc.start()
    findings = read_provenance(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert findings == Findings()
    assert peak < 10 << 20


@given(st.sampled_from(LABELLED), st.data())
def test_damage_raises_nothing_and_gains_no_trust(data, draws):
    start = draws.draw(st.integers(0, len(data)))
    end = draws.draw(st.integers(start, len(data)))
    findings = read_provenance(data[:start] + draws.draw(st.binary(max_size=8)) + data[end:])
    assert findings.provenance is None or findings.provenance["signature"] in ("unsigned", "tampered")


KEYS = st.sampled_from(
    ["1", "class_type", "inputs", "image", "type", "sui_image_params", "AIGC", "Label", "version"]
)
JSON = st.recursive(
    st.none() | st.integers() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@given(st.dictionaries(KEYS, JSON))
def test_json_of_any_shape_gives_findings_that_can_be_stored(value):
    for keyword in ("prompt", "parameters", "invokeai_metadata", "sd-metadata", "AIGC"):
        provenance = read_provenance(png_with_text({keyword: json.dumps(value)})).provenance
        assert json.loads(json.dumps(provenance)) == provenance


@given(st.lists(st.sampled_from(["AI", "made with", "Midjourney", "Steps: 3", AI_TYPE, "AIGC"]) | st.text()))
def test_no_caption_is_a_flag(words):
    caption = " ".join(words)
    exif = exif_with({Base.UserComment: caption.encode()}, {Base.ImageDescription: caption})
    assert claim(encoded(TINY, exif=exif, comment=caption)) is None
    assert claim(png_with_text({"Description": caption, "Comment": caption})) is None


@given(st.text(st.characters(), max_size=200))
def test_any_name_becomes_short_and_printable(name):
    safe = safe_name(name) or ""
    assert len(safe) <= MAX_NAME_LENGTH
    assert safe.isprintable()
    assert not set(safe) & set('"“”<>')
