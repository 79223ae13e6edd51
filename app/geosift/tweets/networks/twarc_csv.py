"""twarc-csv: version 2 tweets under dotted names."""

from geosift.tweets.networks import twitter
from geosift.tweets.networks.nested import Json, dig, reposted

MARKS = ({"referenced_tweets.retweeted.id", "text"}, {"__twarc.version", "text"})


def fields_of(row: Json) -> Json:
    text = str(row["text"]).replace("\\n", "\n")  # it keeps each tweet on one line
    fields = twitter.fields_of(row) | {"text": text}
    if dig(row, "referenced_tweets", "retweeted", "id"):
        # It puts the original's text in the retweet's place.
        return fields | reposted(
            not text.startswith("RT @") and row.get("retweeted_username"), text
        )
    return fields
