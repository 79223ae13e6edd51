// One tweet in full: its scores, what they rest on, and the analyst's mark.

import { pictureOf, request } from "../api.js";
import { button, fill, h, meter } from "../dom.js";
import * as format from "../format.js";
import { byline, words } from "../post.js";
import { update } from "../state.js";
import { badges, pictureChances, TAGS, urgency } from "../tags.js";
import { whereabouts } from "../whereabouts.js";
import { plain } from "../wording.js";

const WHY = {
  no_track: "The event has no storm track.",
  no_position: "The tweet has no position.",
  no_time: "The tweet has no time.",
  outside_track_time: "It was sent outside the time of the track.",
  no_wind: "No wind is known for that place.",
  no_followers_count: "The tweet came without account details.",
  pending: "The picture is waiting to be scored.",
  not_fetched: "The event does not fetch pictures.",
};
const WEATHER = {
  stations: "stations",
  track: "estimated from the track",
  nearest_rain: "stations, distant rain",
};

export function card(tweet, path, settings, actions) {
  const mark = (label, related) =>
    button(label, () => actions.mark(tweet.label === related ? null : related), {
      ariaPressed: tweet.label === related,
      name: `mark-${related}`,
    });
  const tag = (name) =>
    button(
      [h(`i.dot.tag-${name}`), name],
      () => actions.correct({ [name]: !tweet.tags.includes(name) }),
      {
        ariaPressed: tweet.tags.includes(name),
        name: `tag-${name}`,
        title: `${format.percent(tweet[`${name}_chance`] ?? 0)} likely`,
      },
    );
  return [
    button("← All tweets", actions.close, { className: "back", name: "back" }),
    byline(tweet, format.fullTime),
    words(tweet, "p"),
    tweet.images.map((_, number) => picture(`${path}/images/${number}`, tweet)),
    h(
      "p.traits",
      {},
      urgency(tweet),
      badges(tweet.tags),
      tweet.incident &&
        button(`Incident ${tweet.incident}`, () =>
          update({ view: "incidents", incident: tweet.incident }, { step: true }),
        ),
      tweet.automated && h("span.badge", {}, "automated"),
      tweet.duplicate_of && button("See the original", () => actions.open(tweet.duplicate_of)),
    ),
    settings.may_write &&
      h(
        "div.chips.marks",
        { role: "group", ariaLabel: "Teach the text model" },
        mark("Related", true),
        mark("Not related", false),
      ),
    settings.may_write && [
      h("h2", {}, "Correct its tags"),
      h("div.chips", { role: "group", ariaLabel: "Correct its tags" }, TAGS.map(tag)),
    ],
    h("h2", {}, "Where"),
    tweet.mention &&
      h("p", {}, `It names the ${tweet.mention_kind} `, h("b", {}, format.text(tweet.mention))),
    h("p.quiet", {}, origin(tweet)),
    tweet.location_source === "mention" &&
      tweet.input_lat != null &&
      h(
        "p.quiet",
        {},
        `Its geotag is ${format.position({ lat: tweet.input_lat, lon: tweet.input_lon })}.`,
      ),
    tweet.lat != null &&
      whereabouts(
        tweet,
        settings,
        button("Near here", () => actions.near(tweet)),
      ),
    h("h2", {}, "Scores"),
    score(tweet, "geo", geoInputs(tweet)),
    score(tweet, "text", [
      ["From", tweet.label == null ? "the event's text model" : "an analyst's mark"],
    ]),
    score(tweet, "user", userInputs(tweet)),
    score(tweet, "image", [["Pictures", tweet.images.length || "none"]], pictureChances(tweet)),
  ];
}

function origin({ location_source, location_confidence, radius_km, ...point }) {
  if (!location_source) return "No position is known.";
  const how = {
    mention: () => `where it says it is, to within ${format.km(radius_km)}`,
    geotag: () => "geotagged",
    place: () => `the middle of a place that reaches ${format.km(radius_km)}`,
    predicted: () =>
      `predicted: ${format.percent(location_confidence)} sure to 1 km, and likely within ${format.km(radius_km)}`,
  };
  return `${format.position(point)}, ${how[location_source]()}.`;
}

function picture(path, { image_score }) {
  const holder = h("div");
  if (image_score != null) {
    request(path)
      .then((reply) => reply.blob())
      .then(
        (blob) => fill(holder, pictureOf(blob, "The tweet's picture")),
        (error) => fill(holder, h("p.quiet", {}, plain(error.message))),
      );
  }
  return holder;
}

function score(tweet, name, inputs, more) {
  const [value, why] = [tweet[`${name}_score`], tweet.unscored[name]];
  return h(
    "section.score",
    {},
    meter(format.capital(name), (value ?? 0) / 100, value == null ? "–" : Math.floor(value)),
    why && h("p.quiet", {}, WHY[why] ?? `The picture is ${format.words(why)}.`),
    h(
      "dl",
      {},
      inputs
        .filter(([, shown]) => shown)
        .map(([term, shown]) => [h("dt", {}, term), h("dd", {}, shown)]),
    ),
    more,
  );
}

const known = (value, show) => value != null && show(value);

const geoInputs = (tweet) => [
  ["Wind", known(tweet.wind_mph, (mph) => `${Math.round(mph)} mph`)],
  ["Rain", known(tweet.rain_in, (inches) => `${inches.toFixed(2)} in/h`)],
  [
    "Weather from",
    known(tweet.weather_source, (source) => WEATHER[source] ?? "the track's wind, stations' rain"),
  ],
  ["To the eye", known(tweet.eye_km, (km) => `${Math.round(km)} km`)],
  [
    "The storm",
    known(
      tweet.storm_wind_mph,
      (mph) =>
        `${Math.round(mph)} mph${tweet.storm_pressure_mb ? `, ${Math.round(tweet.storm_pressure_mb)} mb` : ""}`,
    ),
  ],
  ["Worst here at", known(tweet.geo_peak_at, format.time)],
];

const userInputs = (tweet) => [
  ["Followers", known(tweet.followers_count, format.count)],
  ["Following", known(tweet.friends_count, format.count)],
  ["Posts", known(tweet.statuses_count, format.count)],
  ["Joined", known(tweet.account_created_at, format.month)],
  ["Verified", known(tweet.verified, (is) => (is ? (tweet.verified_type ?? "yes") : "no"))],
];
