from aicd_compression.encoder import Compression

import aicd.testing


@aicd.testing.parametrize_with_checks(Compression())
def test_conformance(component, check):
    check(component)
