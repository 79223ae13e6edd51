"""The first tables, and the index of words."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_ARRIVAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_COUNTERS = "fit revision scored fitted_tweets new_tweets new_marks rescorings overhauls"
_TWEET_TEXTS = "id user user_id text verified_type images image_problem"
_CHANCES = "p_related p_flood p_wind p_destruction"
_TWEET_NUMBERS = """created_at lat lon west south east north is_retweet followers_count
    friends_count statuses_count account_created_at verified label"""
_SCORES = """lat lon location_source location_confidence radius_km created_at geo_score text_score
    user_score image_score tags automated wind_mph rain_in weather_source eye_km storm_wind_mph
    storm_pressure_mb geo_peak_at"""


def upgrade() -> None:
    op.create_table(
        "state",
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("definition", "track")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in _COUNTERS.split()),
    )
    op.create_table(
        "tweets",
        sa.Column("arrival", _ARRIVAL, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False, index=True),
        sa.Column("fingerprint", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text) for name in _TWEET_TEXTS.split()),
        *(sa.Column(name, sa.Double) for name in f"{_TWEET_NUMBERS} {_CHANCES}".split()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_tweets_id", "tweets", ["id"], unique=True)
    op.create_table(
        "scores",
        sa.Column("fit", sa.BigInteger, primary_key=True),
        sa.Column("arrival", _ARRIVAL, primary_key=True),
        sa.Column("original", _ARRIVAL),
        *(sa.Column(name, sa.Double) for name in _SCORES.split()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "fits",
        sa.Column("fit", sa.BigInteger, primary_key=True),
        sa.Column("models", sa.Text, nullable=False),
    )
    op.create_table(
        "weather",
        *(sa.Column(name, sa.Double, primary_key=True) for name in ("lat", "lon", "time")),
        *(sa.Column(name, sa.Double) for name in ("wind_mph", "rain_in")),
    )
    op.create_table(
        "filters",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("conditions", sa.JSON, nullable=False),
    )
    op.create_table(
        "deletions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("arrival", _ARRIVAL),
        sa.Column("revision", sa.BigInteger, nullable=False, index=True),
    )
    _add_pictures()
    if op.get_bind().dialect.name == "sqlite":
        _index_in_sqlite()
    else:
        _index_in_postgresql()


def _add_pictures() -> None:
    op.create_table(
        "pictures",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("problem", sa.Text, index=True),
        sa.Column("model", sa.Text),
        *(sa.Column(name, sa.Double) for name in _CHANCES.split()),
        sa.Column("digest", sa.Text, index=True),
        sa.Column("thumbnail", sa.LargeBinary),
    )
    op.create_table(
        "attachments",
        sa.Column("arrival", _ARRIVAL, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False, index=True),
        sqlite_with_rowid=False,
    )


def _index_in_postgresql() -> None:
    op.execute(
        "CREATE INDEX ix_tweets_originals ON tweets "
        "(fingerprint, is_retweet, created_at NULLS FIRST, arrival)"
    )
    op.execute(
        "CREATE TABLE words "
        "(arrival bigint PRIMARY KEY REFERENCES tweets ON DELETE CASCADE, stems bigint[] NOT NULL)"
    )
    op.execute("CREATE INDEX ix_words_stems ON words USING gin (stems)")
    # Statistics would know only the old fit, and have the planner take the new one to be empty.
    op.execute("ALTER TABLE scores ALTER fit SET STATISTICS 0")


def _index_in_sqlite() -> None:
    op.create_index("ix_tweets_originals", "tweets", ["fingerprint", "is_retweet", "created_at"])
    op.execute(
        "CREATE VIRTUAL TABLE words USING fts5(text, content=tweets, content_rowid=arrival, "
        "columnsize=0, tokenize='porter unicode61 remove_diacritics 2')"
    )
    add = "INSERT INTO words(rowid, text) VALUES (new.arrival, new.text);"
    drop = "INSERT INTO words(words, rowid, text) VALUES ('delete', old.arrival, old.text);"
    op.execute(f"CREATE TRIGGER words_dropped AFTER DELETE ON tweets BEGIN {drop} END")
    op.execute(
        "CREATE TRIGGER words_changed AFTER UPDATE OF text ON tweets WHEN old.text != new.text "
        f"BEGIN {drop} {add} END"
    )
