"""Loaded by each process of a service that a test starts within `with_stand_ins`."""

import ctypes
import socket
import sys

real_getaddrinfo = socket.getaddrinfo


def getaddrinfo(host, *rest, **options):
    """No name or number leads anywhere but to the test's own servers."""
    if host != "127.0.0.1":
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return real_getaddrinfo(host, *rest, **options)


socket.getaddrinfo = getaddrinfo

if "chromatell_worker.scorer" in sys.orig_argv:
    from PIL import Image

    real_open = Image.open

    def faulty_open(file, *rest, **options):
        """A decoder with the faults that a file could find in a real one."""
        data = file.getvalue()
        if data.endswith(b"crash the decoder"):
            ctypes.string_at(0)
        if data.endswith(b"hog the memory"):
            hoard = [b"x" * (32 << 20) for _ in range(64)]  # noqa: F841
        if data.endswith(b"spin for ever"):
            sum(range(10**13))
        return real_open(file, *rest, **options)

    Image.open = faulty_open
