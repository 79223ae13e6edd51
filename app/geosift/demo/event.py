"""The event `demo`."""

from geosift.demo import storm
from geosift.demo.region import NAME, TWEETS
from geosift.errors import ConflictError, UnavailableError
from geosift.events.definition import Definition
from geosift.events.event import StoredEvent
from geosift.events.ingestion import in_chunks
from geosift.relevance.text.hazards import Hazard
from geosift.tweets.rows import Row
from geosift.workspace import Workspace

_TWEETS = 6_000


def ensure_demo_event(space: Workspace) -> StoredEvent:
    """Open the demo event, making it first if it is not there. The demo region must exist."""
    events = space.events
    if NAME not in events.names():
        definition = Definition(
            terms=storm.TERMS, hazard=Hazard.HURRICANE, region=NAME, synthetic=True
        )
        track, weather = storm.synthetic_track(), storm.synthetic_weather()
        try:
            events.create(NAME, definition, track, weather)
        except UnavailableError:
            space.note("The text model cannot be downloaded, so the demo has no tags or incidents.")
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
