"""The event `demo`."""

from collections.abc import Callable

from app.demo import storm
from app.demo.region import NAME, TWEETS
from app.errors import ConflictError, UnavailableError
from app.events.catalog import Events
from app.events.definition import Definition
from app.events.event import Event
from app.events.ingestion import in_chunks
from app.relevance.text.hazards import Hazard
from app.settings import Settings
from app.tweets.rows import Row

_TWEETS = 6_000


def ensure_demo_event(settings: Settings, note: Callable[[str], None]) -> Event:
    """Open the demo event, making it first if it is not there. The demo region must exist."""
    events = Events(settings)
    if NAME not in events.names():
        definition = Definition(
            terms=storm.TERMS, hazard=Hazard.HURRICANE, region=NAME, synthetic=True
        )
        track, weather = storm.synthetic_track(), storm.synthetic_weather()
        try:
            events.create(NAME, definition, track, weather)
        except UnavailableError:
            note("The text encoder cannot be downloaded, so the demo uses word2vec.")
            events.create(
                NAME, definition.model_copy(update={"text_model": "word2vec"}), track, weather
            )
    event = events.open(NAME)
    overview = event.overview()
    if not overview.synthetic:
        raise ConflictError(
            f"your own event is named {NAME!r}; set GEOSIFT_HOME to another folder for the demo"
        )
    if overview.fitted_tweets < _TWEETS:
        event.add(in_chunks(Row("", tweet=tweet) for tweet in storm.storm_tweets(_TWEETS, TWEETS)))
    return event
