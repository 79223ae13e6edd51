"""The counters that say which fit is in use, and what has changed since."""

from dataclasses import dataclass, fields
from typing import Self

import sqlalchemy as sa

from geosift.events.definition import FOLLOWING, Definition
from geosift.events.storage.schema import state

_LEAST_NEW_TWEETS, _LEAST_NEW_MARKS = 30, 25


@dataclass(frozen=True)
class State:
    fit: int  # the one in use
    revision: int  # every write to the tweets takes the next
    scored: int  # the revision up to which scores are current
    fitted_tweets: int
    new_tweets: int
    new_marks: int
    rescorings: int  # changes that need no relearning, such as new weather
    overhauls: int  # changes of the definition, and other calls for relearning
    unerased: int  # 0, or the revision of the last removal whose traces may be in models and files
    last_incident: int  # the number of the newest

    @classmethod
    def read(cls, connection: sa.Connection) -> Self:
        return cls(*connection.execute(sa.select(*(state.c[f.name] for f in fields(cls)))).one())

    @property
    def size(self) -> int:
        """About how many tweets there are."""
        return self.fitted_tweets + self.new_tweets

    @property
    def must_relearn(self) -> bool:
        has_doubled = self.new_tweets >= max(self.fitted_tweets, _LEAST_NEW_TWEETS)
        return has_doubled or self.new_marks >= _LEAST_NEW_MARKS or self.overhauls > 0

    @property
    def must_refit(self) -> bool:
        return self.must_relearn or self.rescorings > 0

    @property
    def has_unscored(self) -> bool:
        return self.scored < self.revision


def start(connection: sa.Connection) -> None:
    """Give a new event its state."""
    zeros = {field.name: 0 for field in fields(State)}
    connection.execute(state.insert().values(definition={}, track=[], **zeros))


def advance(connection: sa.Connection, **counts: int) -> None:
    connection.execute(
        state.update().values({name: state.c[name] + n for name, n in counts.items()})
    )


def next_revision(connection: sa.Connection) -> int:
    advance(connection, revision=1)
    return State.read(connection).revision


def owe_erasure(connection: sa.Connection) -> None:
    connection.execute(state.update().values(unerased=next_revision(connection)))


def mark_erased(connection: sa.Connection, then: State) -> None:
    """Unless more was removed since then."""
    connection.execute(state.update().where(state.c.unerased == then.unerased).values(unerased=0))


def read_definition(connection: sa.Connection) -> Definition:
    return Definition.model_validate(connection.scalar(sa.select(state.c.definition)))


def put_definition(connection: sa.Connection, definition: Definition) -> bool:
    """Returns whether it changes the scores."""
    wanted = definition.model_dump(mode="json")
    before = connection.scalar(sa.select(state.c.definition)) or {}
    connection.execute(state.update().values(definition=wanted))
    is_change = any(before.get(name) != wanted[name] for name in wanted.keys() - FOLLOWING)
    advance(connection, overhauls=int(is_change))
    return is_change
