"""Why a picture has no score."""

from enum import StrEnum


class Problem(StrEnum):
    PENDING = "pending"
    NOT_FETCHED = "not_fetched"
    NOT_ALLOWED = "not_allowed"
    MISSING = "missing"
    UNREACHABLE = "unreachable"
    TOO_LARGE = "too_large"
    BROKEN = "broken"
    NO_MODEL = "no_model"


ADVICE = {
    Problem.PENDING: "waiting to be scored",
    Problem.NOT_FETCHED: "at a URL, and the event has no --fetch-images",
    Problem.NOT_ALLOWED: "not an https URL at one of GEOSIFT_IMAGE_HOSTS, nor a file beside the "
    "tweets or under --image-dir",
    Problem.MISSING: "not found",
    Problem.UNREACHABLE: "at a host that did not deliver",
    Problem.TOO_LARGE: "over GEOSIFT_MAX_IMAGE_MB or GEOSIFT_MAX_IMAGE_MEGAPIXELS",
    Problem.BROKEN: "damaged, or not JPEG, PNG, WebP, GIF, AVIF, HEIC, TIFF or BMP",
    Problem.NO_MODEL: "not scored, since the model could not be loaded",
}
