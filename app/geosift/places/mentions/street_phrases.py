"""The phrases that are made of streets: a street alone, an address, a crossing or a stretch."""

from collections import defaultdict
from collections.abc import Iterator

from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import Kind
from geosift.places.mentions.addresses import addresses
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.sentence import Sentence
from geosift.places.mentions.streets import Street, streets_in
from geosift.places.street_names import ROUTE
from geosift.places.vocabulary import ALONG, ARTICLES, JOINS, LOOSE_JOINS, ROAD_PARTS
from geosift.places.words import SIGNS

_NAME = 0.8  # the evidence of a capitalised word that is not an everyday one
_MOST_BETWEEN = 3  # words, as in "the 610 overpass at Stella Link"


def street_phrases(sentence: Sentence, atlas: Atlas | None) -> list[Phrase]:
    streets = streets_in(sentence, atlas)
    starting: dict[int, list[Street]] = defaultdict(list)
    for street in streets:
        starting[street.start].append(street)
    found: list[Phrase] = []
    keys = sentence.keys
    for street in streets:
        if street.is_evident or street.is_known:
            found += _alone(sentence, street)
        if (
            keys[street.start - 1].isdecimal()
            or keys[street.end].isdecimal()
            or "blk" in keys
            or keys[street.start - 2].isdecimal()
        ):
            found += addresses(
                sentence, street, numbers_follow=bool(atlas and atlas.numbers_follow)
            )
        if keys[street.end] in JOINS or street.is_evident or street.name.core.isdecimal():
            found += _crossings(sentence, street, starting)
        if keys[street.end] in ("btwn", "from", ",") or "exit" in keys or street.is_evident:
            found += _stretches(sentence, street, starting)
    return found


def _alone(sentence: Sentence, street: Street) -> Iterator[Phrase]:
    is_cued = sentence.keys[street.start - 1] in ALONG
    if street.name.type or (is_cued and not street.name.core.isdecimal()):
        evidence = (
            street.evidence - 0.8 + max(0.7 * is_cued, 0.5 * sentence.cue_before(street.start))
        )
        is_part = sentence.goes_on(street.start, street.end)
        yield Phrase(
            Kind.STREET,
            street.start,
            street.end,
            evidence - 0.8 * is_part,
            street.is_evident,
            (street,),
        )


def _crossings(
    sentence: Sentence, one: Street, starting: dict[int, list[Street]]
) -> Iterator[Phrase]:
    keys, join = sentence.keys, _join_after(sentence, one)
    if join is None:
        return
    after = join + 1 + (keys[join] == "esquina" and keys[join + 1] == "con")
    for other in starting.get(after + (keys[after] in ARTICLES), ()):
        if one.name != other.name:
            evidence = one.evidence + other.evidence + 0.6 * sentence.cue_before(one.start) - 0.3
            evidence += 0.3 * (sentence.words[join].spelt in ("&", "/", "@"))
            evidence -= 0.4 * (join > one.end)
            is_exit, is_plain = keys[other.end] == "exit", _is_plain(sentence, one, join, other)
            kind, end = (Kind.STRETCH, other.end + 1) if is_exit else (Kind.CROSSING, other.end)
            yield Phrase(kind, one.start, end, evidence, is_plain, (one, other))


def _join_after(sentence: Sentence, street: Street) -> int | None:
    keys = sentence.keys
    for join in range(street.end, street.end + _MOST_BETWEEN + 1):
        if keys[join] in (JOINS if join == street.end else LOOSE_JOINS):
            return join
        if keys[join] in SIGNS or not (street.is_evident or street.name.core.isdecimal()):
            break
    return None


def _is_plain(sentence: Sentence, one: Street, join: int, other: Street) -> bool:
    """Whether someone with no map would take this for a crossing."""
    keys, cue = sentence.keys, sentence.cue_before(one.start)
    is_adjacent, evident = join == one.end, one.is_evident + other.is_evident
    if evident == 2:
        return is_adjacent or keys[join] == "at"
    is_name = other.is_proper and other.evidence > _NAME and sentence.has_case
    if keys[join] in ("at", "@"):
        is_highway = _is_highway(one) and (keys[one.end] in ROAD_PARTS or one.start == 0)
        is_road = one.is_evident or is_highway or (one.is_ordinal and keys[one.start - 1] == "on")
        return is_road and (is_name or (is_adjacent and (other.is_proper or other.is_evident)))
    are_names = all(each.is_proper or each.is_evident for each in (one, other))
    if keys[join] not in ("and", "y", "/", "x") or not is_adjacent:
        return False
    if not are_names:
        return bool(evident) and any(map(_is_highway, (one, other)))
    is_placed = cue == 1 or keys[one.start - 1] in ("en", "on")
    are_rare = is_placed and one.evidence + other.evidence > 2.3
    return bool(evident or are_rare or (cue and one.is_ordinal != other.is_ordinal))


def _is_highway(street: Street) -> bool:
    return street.name.core.isdecimal() and not street.is_ordinal and len(street.name.core) > 1


def _stretches(
    sentence: Sentence, main: Street, starting: dict[int, list[Street]]
) -> Iterator[Phrase]:
    keys = sentence.keys
    for at in range(main.end, main.end + _MOST_BETWEEN + 1):
        if keys[at] == "exit" and keys[at + 1].isdecimal():
            yield Phrase(
                Kind.STRETCH,
                main.start,
                at + 2,
                main.evidence + 1,
                main.name.type == ROUTE,
                (main,),
                int(keys[at + 1]),
            )
            for other in starting.get(at + 2, ()):
                yield Phrase(
                    Kind.STRETCH,
                    main.start,
                    other.end,
                    main.evidence + other.evidence,
                    False,
                    (main, other),
                    int(keys[at + 1]),
                )
        if keys[at] in ("btwn", "from"):
            for one in starting.get(at + 1, ()):
                for other in (
                    starting.get(one.end + 1, ())
                    if keys[one.end] in ("and", "y", "to", "/", "-")
                    else ()
                ):
                    streets = main, one, other
                    is_shaped = all(each.is_proper or each.is_evident for each in streets)
                    stands_alone = is_shaped and (main.is_evident or keys[at] == "btwn")
                    yield Phrase(
                        Kind.STRETCH,
                        main.start,
                        other.end,
                        sum(each.evidence for each in streets),
                        stands_alone,
                        streets,
                    )
        if keys[at] in SIGNS and keys[at] != ",":
            return
