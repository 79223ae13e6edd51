"""A storm's best track and latest forecast, from the US National Hurricane Center."""

from xxhash import xxh3_64_hexdigest

from geosift.live.sources.fetching import as_file, service
from geosift.live.sources.follower import Follower
from geosift.relevance.geo.track_files import TrackOptions, read_track
from geosift.tweets.tally import Tally


def follow(follower: Follower, storm: str) -> None:
    """The cursor is a digest of both files, since each change rescores the event."""
    settings = follower.settings
    with service(settings.nhc_url, follower) as nhc:
        while follower.is_running:
            observed = nhc.get(f"/atcf/btk/b{storm}.dat")
            deck = b"\n".join([observed, nhc.get(f"/atcf/fst/{storm}.fst", or_else=b"")])
            cursor, newest = {"digest": xxh3_64_hexdigest(deck)}, None
            if cursor != follower.cursor:
                track = read_track([as_file(deck, settings)], TrackOptions(), Tally())
                follower.event.update(track=track, wait=False)
                newest = max((fix.time for fix in track if not fix.is_forecast), default=None)
            follower.deliver([], cursor, newest)
            follower.rest(settings.weather_poll_s)
