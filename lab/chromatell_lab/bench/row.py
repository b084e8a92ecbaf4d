"""One measurement, and the target that it is held to."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Row:
    """With a baseline, the target bounds `value / baseline`. Without one, it bounds the value."""

    work: str
    value: float
    unit: str
    baseline: float | None = None
    at_most: float | None = None
    at_least: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.baseline is None else self.value / self.baseline

    @property
    def holds(self) -> bool:
        figure = self.value if self.ratio is None else self.ratio
        return (self.at_most is None or figure <= self.at_most) and (
            self.at_least is None or figure >= self.at_least
        )

    def as_record(self) -> dict[str, object]:
        return asdict(self) | {"ratio": self.ratio, "holds": self.holds}

    def __str__(self) -> str:
        figures, unit = f"{self.value:,.2f} {self.unit}", f" {self.unit}"
        if self.ratio is not None:
            figures, unit = f"{figures} against {self.baseline:,.2f}, {self.ratio:.2f}×", "×"
        limits = (("at most", self.at_most), ("at least", self.at_least))
        target = "".join(f" ({word} {limit:.3g}{unit})" for word, limit in limits if limit is not None)
        return f"{'ok    ' if self.holds else 'MISSED'} {self.work}: {figures}{target}"
