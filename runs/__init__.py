"""What a user starts: the command line, batch runs and sweeps."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so --help starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
