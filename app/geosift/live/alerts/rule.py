"""What an alert watches, and whom it tells."""

import logging
import re
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field

from geosift.errors import InvalidInputError
from geosift.events.feeds import Subscription

if TYPE_CHECKING:
    from apprise import NotifyBase

# Apprise has others that use this machine's desktop, log or files.
_REMOTE = re.compile(
    r"(https?|(json|form|xml|mailto|ntfy|gotify|matrix|mmost|rocket)s?|slack|workflows?|msteams|"
    r"gchat|discord|tgram|pover|pagerduty|opsgenie|twilio|vonage|plivo|sinch|clickatell|bulksms|"
    r"sns|ses|sendgrid|mailgun|whatsapp|webex|wxteams)://",
    re.IGNORECASE,
)
_READS_A_FILE = re.compile(r"template|pgp|wkd|keyfile|attach", re.IGNORECASE)


class Watch(BaseModel):
    filter: str = Field("impact", description="A built-in or saved filter.")
    of: Literal["tweets", "incidents"] = Field(
        "tweets", description="An incident is told of again if it grows more urgent or reopens."
    )
    gap_s: float = Field(1, ge=0.5, le=86_400, description="The least time between two messages.")
    phone_numbers: bool = Field(False, description="Whether a message may carry them.")

    @property
    def subscription(self) -> Subscription:
        return Subscription(filter=self.filter, of=self.of)


class Rule(Watch):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [{"filter": "impact", "target": "slack://T0000/B0000/XXXX"}]
        },
    )

    target: Annotated[str, Field(max_length=2_000, repr=False)] = Field(
        description="An Apprise URL. It is never shown again."
    )

    def service(self, *, is_trusted: bool) -> NotifyBase:
        from apprise import Apprise, AppriseAsset  # slow to import

        logging.getLogger("apprise").disabled = True  # its messages quote the URL
        query = unquote(self.target.partition("?")[2])
        if not is_trusted and (not _REMOTE.match(self.target) or _READS_A_FILE.search(query)):
            raise InvalidInputError("target: only `geosift event alert` can set one of this kind")
        asset = AppriseAsset(app_id="geosift", async_mode=False, interpret_emojis=False)
        if not (service := Apprise.instantiate(self.target.strip(), asset)):
            raise InvalidInputError(
                "target: write an Apprise URL, such as slack://TOKENS or jsons://HOST/PATH"
            )
        return service


class Alert(Watch):
    name: str
    service: str = Field(description="The target's kind.")
    last_sent_at: str | None
    last_error: str | None = Field(description="Null once a message has gone through.")

    @property
    def headline(self) -> str:
        outcome = self.last_error or (self.last_sent_at and f"last sent {self.last_sent_at}")
        return f"{self.name}: {self.filter} {self.of} to {self.service}; {outcome or 'none sent'}"
