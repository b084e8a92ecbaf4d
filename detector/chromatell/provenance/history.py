"""Follow a chain of C2PA manifests back to where the picture began."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from chromatell.provenance.statement import claim_of, is_capture, safe_name
from chromatell.report import Claim

Json = dict[str, Any]
_METADATA_ASSERTIONS = ("stds.iptc", "c2pa.metadata", "cawg.metadata")


@dataclass(frozen=True)
class History:
    claim: Claim = "neither"
    tool: str | None = None
    captured: bool = False  # It began in a camera or scanner.
    failures: frozenset[str] = frozenset()  # validation codes of the earlier manifests that `claim` rests on


def read_history(store: Json) -> History:
    """Take the manifest store as the C2PA library reports it."""
    known: dict[str, History] = {}
    later_failures = _later_failures(store)

    def of_manifest(label: str | None) -> History:
        if label is None or label not in store["manifests"]:
            return History()
        if label not in known:
            known[label] = History()  # ends a cycle
            manifest = store["manifests"][label]
            sources: dict[str, list[History]] = {"parentOf": [], "componentOf": []}
            for ingredient in manifest.get("ingredients", []):
                # The third kind, `inputTo`, is a prompt or a reference, which is not in the picture.
                if (relationship := ingredient.get("relationship", "componentOf")) in sources:
                    sources[relationship].append(of_ingredient(ingredient, label))
            known[label] = _after(manifest, sources["parentOf"], sources["componentOf"])
        return known[label]

    def of_ingredient(ingredient: Json, holder: str) -> History:
        history = of_manifest(ingredient.get("active_manifest"))
        results = ingredient.get("validation_results", {}).get("activeManifest", {})
        failures = _codes(ingredient.get("validation_status", []) + results.get("failure", []))
        failures |= later_failures[f"self#jumbf=/c2pa/{holder}/c2pa.assertions/{ingredient.get('label')}"]
        return replace(history, failures=history.failures | failures)

    return of_manifest(store["active_manifest"])


def _later_failures(store: Json) -> defaultdict[str, set[str]]:
    """Give, by ingredient, the failures that its editor missed.

    Each is reported once, by the library or by the first later editor that saw it.
    """
    ingredients = [
        item for manifest in store["manifests"].values() for item in manifest.get("ingredients", [])
    ]
    failures = defaultdict[str, set[str]](set)
    for report in (store, *ingredients):
        for delta in report.get("validation_results", {}).get("ingredientDeltas", []):
            failures[delta["ingredientAssertionURI"]] |= _codes(delta["validationDeltas"].get("failure", []))
    return failures


def _codes(statuses: list[Json]) -> set[str]:
    return {status["code"] for status in statuses}


def _after(manifest: Json, parents: list[History], components: list[History]) -> History:
    """A picture stays AI's through any edit, but is AI's only in part once something else is placed in it."""
    steps = list(_steps(manifest))
    origins = parents or [step for begins, step in steps if begins]
    parts = [*origins, *components]
    if origins and all(part.claim == "made" for part in parts):
        return replace(origins[0], failures=frozenset().union(*(part.failures for part in parts)))
    captured = any(origin.captured for origin in origins)
    for part in [*(step for _, step in steps), *parts]:
        if part.claim != "neither":
            return replace(part, claim="edited", captured=captured)
    return History(captured=captured)


def _steps(manifest: Json) -> Iterator[tuple[bool, History]]:
    """Give each step that names a source type, and whether the picture begins with it."""
    for assertion in manifest.get("assertions", []):
        label, data = assertion["label"], assertion["data"]
        if label.startswith("c2pa.actions"):
            templates = {template["action"]: template for template in data.get("templates", [])}
            for action in data["actions"]:
                step = templates.get("*", {}) | templates.get(action["action"], {}) | action
                if source_type := step.get("digitalSourceType"):
                    yield step["action"] == "c2pa.created", _step(source_type, step.get("softwareAgent"))
        elif label.startswith(_METADATA_ASSERTIONS) and "Iptc4xmpExt:DigitalSourceType" in data:
            yield True, _step(data["Iptc4xmpExt:DigitalSourceType"], None)


def _step(source_type: object, agent: object) -> History:
    tool = safe_name(agent.get("name") if isinstance(agent, dict) else agent)
    return History(claim_of(source_type), tool, is_capture(source_type))
