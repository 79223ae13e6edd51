"""Every layout that has its own names for things. The first whose marks a row has is taken."""

from geosift.tweets.spelling import column_key
from geosift.tweets.tools import mending
from geosift.tweets.tools.tool import Tool


def _account(
    user: str, user_id: str, followers: str, friends: str, statuses: str, **more: str
) -> dict[str, str]:
    counts = {"followers_count": followers, "friends_count": friends, "statuses_count": statuses}
    return {"user": user, "user_id": user_id} | counts | more


_SERVICE_REQUEST = {
    "id": "case number|service request id|sr number|case id",
    "created_at": "created date local|requested datetime|created date|sr create date",
    "user": "caller phone|contact phone|phone|caller|reporter|requester",
    "text": "description|details|comments|incident case type|service name|sr type",
}

TOOLS = (
    Tool(
        "4CAT",
        "digitalmethodsinitiative/4cat, its datasources",
        "thread_id,body,author",
        {"created_at": "unix_timestamp|timestamp", "lon_lat": "long_lat"},
    ),
    Tool(
        "DMI-TCAT",
        "digitalmethodsinitiative/dmi-tcat, analysis/mod.export_tweets.php",
        "from_user_name,text",
        _account(
            "from_user_name",
            "from_user_id",
            "from_user_followercount",
            "from_user_friendcount",
            "from_user_tweetcount",
            verified="from_user_verified",
            account_created_at="from_user_created_at",
        ),
    ),
    Tool(
        "TAGS",
        "the Archive sheet of tags.hawksey.info",
        "from_user,text",
        {"user": "from_user", "user_id": "from_user_id_str", "lat_lon": "geo_coordinates"},
    ),
    Tool(
        "NodeXL",
        "its Edges sheet",
        "vertex 1,vertex 2,tweet",
        {"id": "imported id", "user": "vertex 1", "created_at": "tweet date (utc)"},
        mending.month_first,
    ),
    Tool(
        "Meltwater",
        "its CSV export",
        "hit sentence,url",
        {
            "id": "tweet id|document id|url",
            "user": "author handle|twitter screen name|influencer",
            "text": "full text|opening text|hit sentence|headline",
        },
        mending.ids_from_links,
    ),
    Tool(
        "Octoparse",
        "its Twitter templates",
        "tweet_website,tweet_content",
        {
            "id": "tweet_website",
            "user": "author_web_page_url|author_name",
            "created_at": "utc_time|tweet_timestamp",
            "text": "tweet_content",
            "images": "tweet_image_url",
        },
        mending.ids_from_links,
    ),
    Tool(
        "Ushahidi",
        "ushahidi/Ushahidi_Web, its download of reports",
        "incident title,incident date",
        {"created_at": "incident date", "text": "description|incident title", "verified": ""},
    ),
    Tool(
        "NYC 311",
        "NYC Open Data, erm2-nwe9",
        "unique key,created date,agency",
        {"id": "unique key", "created_at": "created date", "text": "descriptor|complaint type"},
        mending.from_new_york,
    ),
    *(
        Tool(
            "311",
            "Open311 GeoReport v2, and US cities' exports",
            marks,
            _SERVICE_REQUEST,
            mending.month_first,
        )
        for marks in (
            "case number,incident case type",
            "service request id,service name",
            "sr number,sr type",
        )
    ),
    Tool(
        "Twilio",
        "its message log, and its Message resource",
        "from,to,body",
        {"id": "sid|message sid", "user": "from", "created_at": "sent date|date sent|date created"},
        private="to",
    ),
    Tool(
        "Gnip",
        "its Activity Streams format",
        "actor,postedTime",
        _account(
            "actor.preferredUsername",
            "actor.id",
            "actor.followersCount",
            "actor.friendsCount",
            "actor.statusesCount",
            verified="actor.verified",
            account_created_at="actor.postedTime",
            created_at="postedTime",
            text="long_object.body|body",
            place_bbox="location.geo.coordinates",
            images="twitter_extended_entities.media.media_url_https|twitter_entities.media.media_url_https",
        ),
        mending.from_gnip,
    ),
    Tool(
        "Apify",
        "its actor apidojo/tweet-scraper",
        "twitterUrl,author,text",
        _account(
            "author.userName",
            "author.id",
            "author.followers",
            "author.following",
            "author.statusesCount",
            verified="author.isVerified",
            account_created_at="author.createdAt",
            images="extendedEntities.media.media_url_https",
        ),
    ),
    Tool(
        "Reddit",
        "its API, and Pushshift's dumps",
        "subreddit,created_utc",
        {"created_at": "created_utc", "user_id": "author_fullname", "text": "body|title"},
        mending.from_reddit,
    ),
    Tool(
        "Telegram",
        "core.telegram.org/import-export",
        "from_id,date,text",
        {
            "user": "from",
            "user_id": "from_id",
            "created_at": "date_unixtime|date",
            "lat": "location_information.latitude",
            "lon": "location_information.longitude",
        },
        mending.from_telegram,
    ),
    Tool(
        "rtweet",
        "ropensci/rtweet 0.7, write_as_csv",
        "status_id,screen_name,is_quote",
        {"images": "ext_media_url|media_url"},
        mending.from_r,
    ),
    Tool(
        "twitteR", "geoffjentry/twitteR, twListToDF", "statusSource,screenName", {}, mending.from_r
    ),
    Tool(
        "twarc 1",
        "DocNow/twarc, json2csv.py",
        "tweet_type,parsed_created_at",
        {"lon_lat": "coordinates", "images": "media"},
        mending.from_twarc,
    ),
)


def tool_of(names: tuple[str, ...]) -> Tool | None:
    """A table may have flattened an object into dotted names."""
    keys = {column_key(part) for name in names for part in (name, name.partition(".")[0])}
    return next((tool for tool in TOOLS if tool.wrote(keys)), None)
