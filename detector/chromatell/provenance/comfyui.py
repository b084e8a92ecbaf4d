"""Tell from a ComfyUI graph whether it drew an image from nothing, or worked on one that it was given."""

import re
from dataclasses import dataclass
from typing import Any

from chromatell.report import Claim

# A picture that goes into these lends a style or a likeness, but none of its pixels.
_REFERENCE = re.compile("ipadapter|clipvision|pulid|instantid")
_RETOUCHER = re.compile("upscalewithmodel|sdupscale|facerestore|faceswap|facedetailer|inpaint")
_PICTURE_INPUT = re.compile(r"(?:^|_)(?:images?|pixels|destination|source)(?:_?\d+)?$")


@dataclass(frozen=True)
class _Node:
    kind: str  # lower case
    inputs: frozenset[str]
    links: dict[str, str]  # from an input's name to the id of the node that feeds it

    @property
    def samples(self) -> bool:
        return "sampler" in self.kind and bool(self.inputs & {"steps", "sigmas"})

    @property
    def starts_blank(self) -> bool:
        return ("empty" in self.kind and "latent" in self.kind) or "empty_latent_width" in self.inputs

    @property
    def loads_picture(self) -> bool:
        return "load" in self.kind and any(word in self.kind for word in ("image", "img", "video", "latent"))


def claim_of_graph(graph: dict[str, Any]) -> Claim | None:
    """Give None for what is no graph, and "neither" for one without AI, such as a plain resize."""
    nodes = {name: node for name, entry in graph.items() if (node := _node(entry))}
    if not nodes:
        return None
    used = _behind_the_output(nodes)
    generates = any(node.samples for node in used)
    if generates and any(node.starts_blank for node in used) and not _takes_picture(used, nodes):
        return "made"
    return "edited" if generates or any(_RETOUCHER.search(node.kind) for node in used) else "neither"


def _node(entry: object) -> _Node | None:
    match entry:
        case {"class_type": str(kind), "inputs": dict(inputs)}:
            links = {
                name: str(value[0]) for name, value in inputs.items() if isinstance(value, list) and value
            }
            return _Node(kind.lower(), frozenset(inputs), links)
    return None


def _behind_the_output(nodes: dict[str, _Node]) -> list[_Node]:
    """The graph does not say which of its outputs this file is, so all of them count."""
    waiting = [name for name, node in nodes.items() if "save" in node.kind] or list(nodes)
    used: dict[str, _Node] = {}
    while waiting:
        name = waiting.pop()
        if name in nodes and name not in used:
            used[name] = nodes[name]
            if not _REFERENCE.search(nodes[name].kind):
                waiting.extend(nodes[name].links.values())
    return list(used.values())


def _takes_picture(used: list[_Node], nodes: dict[str, _Node]) -> bool:
    # Add-ons name their loaders freely, so any node that gives a picture without taking a link is one.
    givers = (
        nodes.get(giver)
        for node in used
        if not _REFERENCE.search(node.kind)
        for name, giver in node.links.items()
        if _PICTURE_INPUT.search(name)
    )
    has_other_loader = any(giver and not giver.links and not giver.starts_blank for giver in givers)
    return has_other_loader or any(node.loads_picture for node in used)
