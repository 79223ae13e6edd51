"""The table of the sources of candidates. A region uses those that it was built with."""

from geosift.geolocation.ranked.sources.author_history import AuthorHistory
from geosift.geolocation.ranked.sources.busy_spots import BusySpots
from geosift.geolocation.ranked.sources.similar_tweets import SimilarTweets
from geosift.geolocation.ranked.sources.word_spots import WordSpots

SOURCES = (SimilarTweets(), AuthorHistory(), WordSpots(), BusySpots())
