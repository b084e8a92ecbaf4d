"""From what the metadata says to whether it declares the image AI's, with the reasons in plain words."""

from dataclasses import dataclass, field

from chromatell.provenance.credentials import Credentials
from chromatell.provenance.statement import Statement
from chromatell.report import Claim, Evidence, Provenance, Verdict

_CREDENTIALS = "Content Credentials (a signed record of its history)"
_SAYS: dict[Claim, str] = {
    "made": "that AI made it",
    "edited": "that AI was used on it. That can mean anything from a small edit to the whole picture",
}


@dataclass(frozen=True)
class Findings:
    declared: bool = False
    evidence: list[Evidence] = field(default_factory=list)
    provenance: Provenance | None = None

    def with_pixels(self, verdict: Verdict, evidence: list[Evidence]) -> tuple[Verdict, list[Evidence]]:
        """Join these to what the pixels showed. Only a declaration changes the verdict."""
        if not self.declared:
            return verdict, [*self.evidence, *evidence]
        # The pixels' own reasons would argue for a verdict that was not given.
        if verdict == "likely":
            pixels = Evidence(code="pixels_agree", text="A separate check of its pixels also points to AI.")
        else:
            text = "This rests on the label alone. A check of its pixels can neither confirm nor disprove it."
            pixels = Evidence(code="label_only", text=text)
        return "declared", [*self.evidence, pixels]


def findings_from(credentials: Credentials | None, label: Statement | None) -> Findings:
    """Intact credentials outrank an unsigned label, if they tell of AI or of a camera."""
    if credentials is None:
        return _from_label(label, []) if label else Findings()
    history, is_intact = credentials.history, credentials.signature != "tampered"
    if is_intact and history.claim != "neither":
        evidence = [_claim(f"Its {_CREDENTIALS} say", history.claim, history.tool), _signature(credentials)]
    elif label and not (is_intact and history.captured and label.claim == "made"):
        return _from_label(label, [] if is_intact else [_tampered(history.claim)])
    elif is_intact:
        text = f"Its {_CREDENTIALS} do not say that AI was used. That does not prove how it was made."
        evidence = [Evidence(code="credentials_without_ai", text=text), _signature(credentials)]
    else:
        evidence = [_tampered(history.claim)]
    provenance = Provenance(
        claim=history.claim, signature=credentials.signature, signer=credentials.signer, tool=history.tool
    )
    return Findings(is_intact and history.claim == "made", evidence, provenance)


def _from_label(label: Statement, other_evidence: list[Evidence]) -> Findings:
    evidence = [
        _claim("A label stored in the file says", label.claim, label.tool),
        Evidence(code="unsigned", text="The label is not signed, so anyone could have added it."),
        *other_evidence,
    ]
    provenance = Provenance(claim=label.claim, signature="unsigned", signer=None, tool=label.tool)
    return Findings(label.claim == "made", evidence, provenance)


def _claim(source_says: str, claim: Claim, tool: str | None) -> Evidence:
    tool_named = f" The tool is given as “{tool}”." if tool else ""
    return Evidence(code=f"{claim}_with_ai", text=f"{source_says} {_SAYS[claim]}.{tool_named}")


def _signature(credentials: Credentials) -> Evidence:
    signer = credentials.signer
    if credentials.signature == "trusted":
        by = f"{signer}, a signer" if signer else "a signer"
        text = f"They were signed by {by} on the trust list, and the picture has not changed since."
        return Evidence(code="signer_trusted", text=text)
    name = f"The signer gives its name as “{signer}”, but " if signer else "They match the picture, but "
    text = f"{name}who wrote them could not be confirmed. Anyone can sign under any name."
    return Evidence(code="signer_unverified", text=text)


def _tampered(claim: Claim) -> Evidence:
    ignored = "They are ignored" if claim == "neither" else "They mention AI, but are ignored"
    text = (
        f"Its {_CREDENTIALS} are damaged or do not match it. "
        f"Saving a file again can cause that, as can tampering. {ignored}."
    )
    return Evidence(code="credentials_tampered", text=text)
