from typing import get_args

import pytest

from chromatell.report import Signature
from chromatell_server.badges import BADGES, badge_for


def provenance(claim, signature):
    return {"claim": claim, "signature": signature, "signer": "Example Labs", "tool": None}


def test_a_trusted_signer_is_named():
    assert badge_for("declared", provenance("made", "trusted"))["text"] == "Labelled AI by Example Labs"


@pytest.mark.parametrize("signature", ["signed", "unsigned"])
def test_any_other_claim_is_unverified_and_names_nobody(signature):
    badge = badge_for("declared", provenance("made", signature))
    assert badge["text"] == "Unverified AI label"
    assert "unverified claim, which anyone could have added" in badge["explanation"]
    assert "Example Labs" not in badge["explanation"]


@pytest.mark.parametrize("signature", get_args(Signature))
def test_an_edit_is_mentioned_but_changes_no_badge(signature):
    badge = badge_for("no_signs", provenance("edited", signature))
    assert (badge["text"], badge["tone"]) == (BADGES["no_signs"]["text"], "quiet")
    assert ("AI was used on it" in badge["explanation"]) == (signature != "tampered")
    assert badge_for("no_signs", provenance("neither", signature)) == BADGES["no_signs"]
