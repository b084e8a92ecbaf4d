"""The queue's two ends without the processes around them."""

from rq.job import Job
from rq.serializers import JSONSerializer

from chromatell_store.checks import Checks
from chromatell_store.meter import Meter
from chromatell_store.schedule import Schedule


def checks_on(redis, version="one", limit=100):
    return Checks(redis, version, limit, Meter(redis))


def take(redis, version="one"):
    return Schedule(redis).take(["user", "feed"], version, lambda: None)


def job_of(redis, lease):
    return Job.fetch(lease.id, redis, JSONSerializer)


def drain(redis, version="one"):
    """Give the queued URLs in the order that a worker would get them."""
    urls = []
    while lease := take(redis, version):
        urls.append(job_of(redis, lease).args[0])
        lease.release()
    return urls
