"""The settings that image generators leave in their files.

Each is known by its structure, never by words that a caption could hold. The same programs retouch
photographs, so settings claim "made" only if they show that no picture went in.
"""

import json
import re
from typing import Any

from chromatell.provenance.comfyui import claim_of_graph
from chromatell.provenance.exif import Exif
from chromatell.provenance.statement import Statement

# Fooocus writes the same settings whether it drew the image or retouched a photograph.
_FOOOCUS = Statement("edited", "Fooocus")
_WEB_UI = "Stable Diffusion web UI"
_WEB_UI_LINE = re.compile(r"^Steps: \d+, .*", re.MULTILINE)
_WEB_UI_SETTING = re.compile(r'(?:^|, )(\w[\w /-]{0,60}): ("[^"]*"|[^,]*)')
_WEB_UI_UPSCALER = re.compile(r"(?:^|, )Postprocess upscaler: (?!None|Lanczos|Nearest)")
_MIDJOURNEY_JOB = re.compile(r" Job ID: [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


def read_settings(text: dict[str, str], exif: Exif) -> Statement | None:
    # The graph goes first, since ComfyUI's add-ons also write a web UI's line, which tells less.
    if claim := claim_of_graph(json_object(text.get("prompt") or exif.model.removeprefix("prompt:"))):
        return Statement(claim, "ComfyUI")
    if statement := _invokeai(text) or _novelai(text) or _midjourney(text.get("Description", "")):
        return statement
    for settings in (text.get("parameters"), exif.user_comment, text.get("Comment")):
        if settings and (statement := _json_settings(json_object(settings)) or _web_ui(settings)):
            return statement
    return Statement("edited", _WEB_UI) if _WEB_UI_UPSCALER.search(text.get("postprocessing", "")) else None


def json_object(value: object) -> dict[str, Any]:
    """Give the object that a value is, or spells in JSON, or else an empty one."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def _from_text(is_from_text: bool, tool: str) -> Statement:
    return Statement("made" if is_from_text else "edited", tool)


def _web_ui(text: str) -> Statement | None:
    """AUTOMATIC1111's format, which Forge, SD.Next and Civitai share."""
    lines = _WEB_UI_LINE.findall(text)
    settings = dict(_WEB_UI_SETTING.findall(lines[-1])) if lines else {}
    if not {"Sampler", "Seed"} <= settings.keys():
        return None
    if settings.get("Version", "").startswith("Fooocus"):
        return _FOOOCUS
    # "Hires fix" denoises too, but only what the same run drew.
    upscales_own = bool({"Hires upscale", "Hires resize", "First pass size"} & settings.keys())
    redraws = "Denoising strength" in settings and not upscales_own
    controls = " ".join(value for name, value in settings.items() if name.startswith("ControlNet"))
    retouches = "Mask blur" in settings or re.search("inpaint|tile|recolor", controls)
    return _from_text(not (redraws or retouches), _WEB_UI)


def _json_settings(settings: dict[str, Any]) -> Statement | None:
    if swarm := json_object(settings.get("sui_image_params")):
        names = [*swarm, *json_object(settings.get("sui_extra_data"))]
        takes_picture = any(name.startswith(("initimage", "maskimage", "promptimages")) for name in names)
        return _from_text(not takes_picture, "SwarmUI")
    if str(settings.get("version")).startswith("Fooocus") and "base_model" in settings:
        return _FOOOCUS
    return None


def _invokeai(text: dict[str, str]) -> Statement | None:
    settings = json_object(text.get("invokeai_metadata"))
    before_version_3 = json_object(json_object(text.get("sd-metadata")).get("image"))
    if mode := settings.get("generation_mode") or before_version_3.get("type"):
        return _from_text(str(mode).endswith("txt2img") and not settings.get("ref_images"), "InvokeAI")
    return None


def _novelai(text: dict[str, str]) -> Statement | None:
    if text.get("Software") == "NovelAI" and (settings := json_object(text.get("Comment"))):
        return _from_text(settings.get("request_type") == "PromptGenerateRequest", "NovelAI")
    return None


def _midjourney(description: str) -> Statement | None:
    is_job = " --" in description and _MIDJOURNEY_JOB.search(description)
    return Statement("made", "Midjourney") if is_job else None
