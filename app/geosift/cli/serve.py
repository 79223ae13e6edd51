"""`geosift serve` and `geosift demo`."""

import json
from contextlib import nullcontext

import click

from geosift.cli.inputs import workspace

_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Beyond loopback, needs GEOSIFT_API_KEY."
)
@_port
def serve(host: str, port: int) -> None:
    """Serve the viewer and the REST API."""
    from geosift.api import server

    server.serve(workspace().settings, host, port, _announce)


@click.command()
@_port
@click.option("--serve/--no-serve", "serving", default=True, help="Serve it afterwards.")
@click.option("--live", is_flag=True, help="Also play the storm as it happens, as `demo-live`.")
def demo(port: int, serving: bool, live: bool) -> None:
    """Build a synthetic city and storm, both named `demo`, and serve them."""
    from geosift.api import server
    from geosift.demo.event import ensure_demo_event
    from geosift.demo.live import LIVE_NAME, playing
    from geosift.demo.region import EXAMPLE, NAME, ensure_demo

    space = workspace()
    settings, region = space.settings, ensure_demo(space)
    click.echo(f"{region.manifest.headline}\n\n{EXAMPLE.text!r} is located at:")
    click.echo(region.locate(EXAMPLE).model_dump_json(indent=2, exclude_none=True))
    event = ensure_demo_event(space)
    click.echo(f"\nA generated storm, the event {event.overview().headline}")

    def announce(url: str) -> None:
        key = ' -H "Authorization: Bearer $GEOSIFT_API_KEY"' if settings.api_key else ""
        body = json.dumps({"text": EXAMPLE.text})
        click.echo(f"\nTry it:\n  curl '{url}/v1/geolocate?region={NAME}'{key} -d '{body}'")
        click.echo(f"  curl '{url}/v1/events/{NAME}/tweets?filter=impact&limit=3'{key}\n")
        if live:
            click.echo(f"Watch the storm arrive at {url}/#event={LIVE_NAME}\n")
        _announce(url)

    if serving:
        with playing(space) if live else nullcontext(settings) as chosen:
            server.serve(chosen, "127.0.0.1", port, announce)


def _announce(url: str) -> None:
    click.echo(
        f"Serving on {url} (open it for the map; API docs: {url}/docs). Ctrl-C stops it.", err=True
    )
