// Numbers, times and codes as people read them.

export const count = (number) => number.toLocaleString("en-US");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const compact = new Intl.NumberFormat("en-US", { notation: "compact" }).format;
export const percent = (share) =>
  share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
export const words = (code) => code.replaceAll("_", " ");
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const km = (distance) =>
  distance < 1
    ? `${Math.round(distance * 100) * 10 || "under 10"} m`
    : `${+distance.toFixed(1)} km`;
export const position = ({ lat, lon }) => `${lat.toFixed(5)}, ${lon.toFixed(5)}`;
export const author = ({ user }) => (user ? user.replace(/^@?(?![+(])/, "@") : "Unknown author");

// Twitter sends these three escaped.
export const text = (given) =>
  given.replace(/&(amp|lt|gt);/g, (_, name) => ({ amp: "&", lt: "<", gt: ">" })[name]);

const clock = {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
};
const timeAs = (options) => {
  const { format } = new Intl.DateTimeFormat(undefined, options);
  return (moment) => (moment == null ? "No time" : format(new Date(moment)));
};
export const time = timeAs(clock);
export const fullTime = timeAs({ ...clock, year: "numeric", timeZoneName: "short" });
export const month = timeAs({ month: "short", year: "numeric" });
export function ago(moment) {
  const seconds = Math.max((Date.now() - new Date(moment)) / 1000, 0);
  const [size, unit] = [
    [86_400, "day"],
    [3_600, "hour"],
    [60, "minute"],
  ].find(([each]) => seconds >= 2 * each) ?? [1, "second"];
  return `${plural(Math.floor(seconds / size), unit)} ago`;
}
export const iso = (moment) => new Date(moment).toISOString().replace(".000", "");

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
