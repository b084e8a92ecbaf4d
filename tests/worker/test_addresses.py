"""The guard as a pure function. Nothing here opens a socket."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chromatell_worker.addresses import is_permitted

CLOSED = """
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/4 240.0.0.0/4
    ::/96 64:ff9b:1::/48 2001::/32 2001:db8::/32 2002::/16 fc00::/7 fe80::/10 fec0::/10 ff00::/8
"""


@pytest.mark.parametrize("network", CLOSED.split())
@given(data=st.data())
def test_closed_networks_are_refused_however_wrapped(network, data):
    address = data.draw(st.ip_addresses(network=network))
    assert not is_permitted(address)
    if isinstance(address, IPv4Address):
        assert not is_permitted(IPv6Address(f"::ffff:{address}"))
        assert not is_permitted(IPv6Address(f"64:ff9b::{address}"))


@pytest.mark.parametrize(
    "address", ["1.2.3.4", "172.32.0.1", "2a00::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"]
)
def test_public_addresses_are_permitted(address):
    assert is_permitted(ip_address(address))


def test_an_allowed_network_opens_only_itself():
    allowed = [ip_network("127.0.0.1/32")]
    addresses = ["127.0.0.1", "::ffff:127.0.0.1", "1.2.3.4", "127.0.0.2", "::1"]
    assert [is_permitted(ip_address(a), allowed) for a in addresses] == [True, True, True, False, False]
