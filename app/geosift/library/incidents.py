"""The part of an `Event` that deals with incidents."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, overload

from geosift.errors import InvalidInputError, validated
from geosift.events.briefing.facts import Briefing, Period
from geosift.events.event import StoredEvent
from geosift.events.incidents import board, work
from geosift.events.incidents.record import COLUMNS, Incident, IncidentFilter, WholeIncident
from geosift.files import replacing
from geosift.library.frames import Library, frame_of
from geosift.library.inputs import File, Names, listed
from geosift.tweets.writing import save

LOCAL_VIEWER = "http://localhost:8000/"


class Incidents:
    _stored: StoredEvent

    @overload
    def incidents(self, *, frame: Library, limit: int | None = None, **conditions: Any) -> Any: ...
    @overload
    def incidents(self, *, limit: int | None = None, **conditions: Any) -> list[Incident]: ...
    def incidents(
        self, *, frame: Library | None = None, limit: int | None = None, **conditions: Any
    ) -> Any:
        """Those with a report that passes: the open ones first, and the most urgent."""
        with self._stored.view() as view:
            numbers = board.passing(view, validated(IncidentFilter, conditions)).number[:limit]
            records = board.records(view, numbers)
            return (
                frame_of(records, COLUMNS, frame)
                if frame
                else list(map(Incident.model_validate, records))
            )

    def export_incidents(self, path: File, *, limit: int | None = None, **conditions: Any) -> int:
        """Write them in the format that the file's name gives. Returns how many."""
        with self._stored.view() as view:
            numbers = board.passing(view, validated(IncidentFilter, conditions)).number[:limit]
            save(board.records(view, numbers), Path(path), COLUMNS)
        return len(numbers)

    def incident(self, id: int) -> WholeIncident:
        """With its reports and its history."""
        with self._stored.view() as view:
            return WholeIncident(**board.whole(view, id))

    def edit_incident(self, id: int, **change: Any) -> WholeIncident:
        """Set `status`, `assignee` or `lat` and `lon`, or add a `note`.

        Like the next two, it takes `by`, and the `version` that you saw.
        """
        edit = validated(work.Edit, {}, change)
        return WholeIncident(**self._stored.work_on(id, work.edit, edit))

    def merge_incidents(self, id: int, others: Iterable[int], **signed: Any) -> WholeIncident:
        """Make the others part of this one."""
        merge = validated(work.Merge, signed | {"incidents": list(others)})
        return WholeIncident(**self._stored.work_on(id, work.merge, merge))

    def split_incident(self, id: int, tweets: Names, **signed: Any) -> WholeIncident:
        """Make these of its reports a new incident, and return that."""
        split = validated(work.Split, signed | {"tweets": listed(tweets)})
        return WholeIncident(**self._stored.work_on(id, work.split, split))

    def briefing(
        self, path: File | None = None, *, viewer: str = LOCAL_VIEWER, **period: Any
    ) -> Briefing:
        """From `since` to `until`, in a `timezone`. `path` gets it as .html, .md or .json."""
        from geosift.events.briefing.pages import Form, render  # slow to import

        found = self._stored.briefing(validated(Period, period))
        if path:
            forms: dict[str, Form] = {".html": "html", ".md": "markdown", ".json": "json"}
            if not (form := forms.get(Path(path).suffix.lower())):
                raise InvalidInputError(f"{path}: the name must end in {', '.join(forms)}")
            with replacing(Path(path)) as out:
                out.write(render(found, form, viewer).encode())
        return found
