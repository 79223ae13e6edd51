"""The part of an `Event` that follows its sources and tells of what changed."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from geosift.errors import InvalidInputError, validated
from geosift.events.event import StoredEvent
from geosift.events.feeds import Reading
from geosift.events.reading.records import Record

if TYPE_CHECKING:
    from geosift.live.alerts.alerts import Alerts
    from geosift.live.alerts.rule import Alert
    from geosift.workspace import Workspace


class News:
    _space: Workspace
    _stored: StoredEvent

    def following(self) -> AbstractContextManager[None]:
        """Inside this block, the event's sources are followed and its alerts are sent."""
        from geosift.live.following import following  # slow to import

        if not self._stored.health() and not self.alerts():
            raise InvalidInputError(
                f"event {self._stored.name!r} has no source or alert; add one with event update "
                "--bluesky, --mastodon, --follow-storm or --follow-weather"
            )
        return following(self._space, self._stored.name)

    def changes(self, after: str | None = None, **conditions: Any) -> tuple[list[Record], str]:
        """The next changes of a filter, and the `after` to ask with then."""
        wanted = validated(Reading, conditions | {"after": after})
        page = self._stored.feeds.read(wanted)
        return [change.shown(wanted.of) for change in page.changes], page.after

    def alerts(self) -> list[Alert]:
        """Every alert, and how its last message fared."""
        return self._alerts().all()

    def alert(self, name: str, target: str, **choices: Any) -> Alert:
        """Tell an Apprise URL of each new match of `filter`, while the event is followed."""
        from geosift.live.alerts.rule import Rule

        return self._alerts().put(
            name, validated(Rule, choices | {"target": target}), is_trusted=True
        )

    def test_alert(self, name: str) -> None:
        """Send a test message now."""
        self._alerts().test(name)

    def delete_alert(self, name: str) -> None:
        """It sends nothing more."""
        self._alerts().delete(name)

    def _alerts(self) -> Alerts:
        from geosift.live.alerts.alerts import Alerts

        return Alerts(self._stored, self._space.settings)
