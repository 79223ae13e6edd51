"""How this release names itself."""

from importlib.metadata import version

VERSION = version("geosift")
USER_AGENT = f"geosift/{VERSION}"
