"""axe-core's findings on a page."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def violations(page, within=None):
    page.evaluate(AXE.read_text())
    found = page.evaluate("within => axe.run(within ?? document, { resultTypes: ['violations'] })", within)
    return [(rule["id"], node["html"]) for rule in found["violations"] for node in rule["nodes"]]
