"""What supervisors, load balancers and Prometheus ask."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated

from flask import Blueprint, Response
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.utils import floatToGoString
from sqlalchemy import select

from chromatell_server.errors import ApiError
from chromatell_server.schemas import Health
from chromatell_server.services import services
from chromatell_store.checks import queues
from chromatell_store.meter import BUCKETS, Tally, Timing

health = Blueprint("health", __name__)

_TALLIES: dict[Tally, tuple[str, list[str]]] = {
    "requests": ("Requests answered.", ["route", "status"]),
    "jobs": ("Jobs that workers ended, by verdict or error code.", ["outcome"]),
    "shed": ("Jobs dropped from a full queue.", []),
    "scorer_restarts": ("Scoring processes that died.", []),
}
_TIMINGS: dict[Timing, str] = {
    "request": "Time to answer a request, with the wait that it asked for.",
    "queue": "Time from queueing a check until a worker took it.",
    "fetch": "Time to download an image.",
    "scoring": "Time that a core spent on an image.",
}


@health.get("/livez")
def live() -> Health:
    """Tell whether the API answers."""
    return Health(status="ok")


@health.get("/healthz")
def healthy() -> Health:
    """Tell whether the API reaches Redis and the database."""
    services().redis.ping()
    with services().database() as session:
        session.execute(select(1))
    return Health(status="ok")


@health.get("/readyz")
def ready() -> Health:
    """Tell whether a check could be done now: the API is healthy, and a worker runs."""
    if not services().checks.schedule.workers():
        raise ApiError(503, "no_workers", "No worker is running.")
    return healthy()


@health.get("/metrics")
def metrics() -> Annotated[Response, str]:
    """Give the whole service's metrics, in Prometheus's text format."""
    return Response(generate_latest(_Collector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Collector:
    def collect(self) -> Iterator[Metric]:
        totals = services().meter.totals()
        for name, (meaning, labels) in _TALLIES.items():
            tally = CounterMetricFamily(f"chromatell_{name}", meaning, labels=labels)
            for series in [series for series in totals if series[0] == name] if labels else [(name,)]:
                tally.add_metric(list(map(str, series[1:])), totals[series])
            yield tally
        for timing, meaning in _TIMINGS.items():
            counts = accumulate(totals[timing, bound] for bound in BUCKETS)
            buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
            seconds = totals[timing, "microseconds"] / 1e6
            yield HistogramMetricFamily(f"chromatell_{timing}_seconds", meaning, buckets, seconds)
        depths = {str(name): queue.count for name, queue in queues(services().redis).items()}
        yield _gauge("queued", "Jobs that wait for a worker.", "queue", depths)
        cores: Counter[str] = Counter()
        for worker in services().checks.schedule.workers():
            cores[worker["model"]] += worker["cores"]
        yield _gauge("scorers", "Scoring processes of the live workers.", "model", cores)


def _gauge(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"chromatell_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
