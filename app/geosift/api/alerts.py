"""Routes for an event's alerts. No reply shows a target, which holds a secret."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from geosift.api import schemas
from geosift.api.bodies import Sent
from geosift.api.context import NamedEvent, Space
from geosift.live.alerts.alerts import Alerts
from geosift.live.alerts.rule import Alert, Rule

router = APIRouter(prefix="/events/{name}/alerts", tags=["alerts"])


def _alerts(event: NamedEvent, space: Space) -> Alerts:
    return Alerts(event, space.settings)


OfEvent = Annotated[Alerts, Depends(_alerts)]


class AlertList(BaseModel):
    alerts: list[Alert]


@router.get("")
def list_alerts(alerts: OfEvent) -> AlertList:
    """Every alert, and how its last message fared."""
    return AlertList(alerts=alerts.all())


@router.put("/{alert}", openapi_extra=schemas.json_body(Rule))
def put_alert(alerts: OfEvent, alert: str, body: Sent) -> Alert:
    """Tell a target of each new match of a filter."""
    return alerts.put(alert, body.parse(Rule), is_trusted=False)


@router.post("/{alert}/test", status_code=HTTPStatus.NO_CONTENT)
def test_alert(alerts: OfEvent, alert: str) -> None:
    """Send a test message now."""
    alerts.test(alert)


@router.delete("/{alert}", status_code=HTTPStatus.NO_CONTENT)
def delete_alert(alerts: OfEvent, alert: str) -> None:
    """Delete an alert."""
    alerts.delete(alert)
