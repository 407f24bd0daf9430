from aicd.cli import options


def plugins(as_json: options.AsJson = False) -> None:
    """List every component, with its settings and its distribution."""
    from aicd.catalogue import catalogue
    from aicd.report.terminal import print_catalogue, print_json

    if as_json:
        print_json(catalogue())
    else:
        print_catalogue(catalogue())
