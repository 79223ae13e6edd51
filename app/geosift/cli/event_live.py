"""`geosift event follow` and `geosift event alert`."""

import signal
import sys
import time
from typing import Any

import click

from geosift.cli.inputs import workspace


@click.command()
@click.argument("name")
def follow(name: str) -> None:
    """Follow an event's sources and send its alerts, with no server. Ctrl-C stops it."""
    from geosift.workers.refits import BackgroundRefits

    space = workspace()
    space.refitter = BackgroundRefits(space.settings)
    event, told = space.event(name), dict[str, object]()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with event.following():
        click.echo(f"Following {name}. Ctrl-C stops it.", err=True)
        while True:
            time.sleep(2)
            for source in space.events.open(name).health():
                news = source.state, source.last_error, len(source.gaps)
                if told.get(source.name) != news:
                    click.echo(source.headline, err=True)
                told[source.name] = news


@click.command()
@click.argument("name")
@click.argument("alert")
@click.option("--to", "target", metavar="URL", help="An Apprise URL, such as slack://TOKENS.")
@click.option("--filter", help="A built-in or saved one. Default: impact.")
@click.option("--of", type=click.Choice(["tweets", "incidents"]), help="Default: tweets.")
@click.option("--gap-s", type=float, help="The least time between two messages. Default: 1.")
@click.option("--phone-numbers", is_flag=True, default=None, help="Let messages carry them.")
@click.option("--test", is_flag=True, help="Send a test message now.")
@click.option("--delete", is_flag=True)
def alert(
    name: str, alert: str, target: str | None, test: bool, delete: bool, **choices: Any
) -> None:
    """Set, test or delete an ALERT, which tells of each new match of a filter."""
    if not target and (not (test or delete) or any(choices.values())):
        raise click.UsageError("give --to; or only --test or --delete")
    event = workspace().event(name)
    if target:
        click.echo(event.alert(alert, target, **choices).headline)
    if test:
        event.test_alert(alert)
        click.echo(f"{alert}: a test was sent")
    if delete:
        event.delete_alert(alert)
        click.echo(f"Deleted {alert}")
