"""Which addresses an untrusted URL may lead to."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network

Address = IPv4Address | IPv6Address
Networks = Sequence[IPv4Network | IPv6Network]

_IPV6_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# `is_global` passes these in some or all versions of Python.
_NOT_PUBLIC = [
    ip_network("168.63.129.16/32"),  # Azure's host services
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2002::/16"),  # 6to4, which wraps any IPv4 address
    ip_network("3fff::/20"),  # documentation
]


def is_permitted(address: Address, allowed: Networks = ()) -> bool:
    """Permit public addresses, and those in the networks that the operator allows."""
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return any(address in network for network in allowed) or _is_public(address)


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _IPV6_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in n for n in _NOT_PUBLIC)
