"""Every setting, each read from a `GEOSIFT_*` environment variable."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from geosift.errors import InvalidInputError, describe

PREFIX = "GEOSIFT_"
TEXT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Url = Annotated[str, Field(pattern=r"^https?://[\w.:{}\[\]-]+([/?]\S*)?$")]
ServiceUrl = Annotated[
    str,
    Field(pattern=r"^(http|ws)s?://[\w.:\[\]/-]+$"),
    AfterValidator(lambda url: url.rstrip("/")),
]
_NODE = re.compile(
    r"https?://([^\s/@#?:]*:[^\s/#?\[\]]*@)?([\w.-]+|\[[\da-f:]+\])(:(?P<port>\d{1,5}))?(/[\w./-]*)?"
)


def _unless_none(value: object) -> object:
    return None if str(value).lower() == "none" else value


def _checked_nodes(urls: SecretStr) -> SecretStr:
    """No message may repeat a URL, which holds a password."""
    for url in urls.get_secret_value().split(","):
        found = _NODE.fullmatch(url.strip())
        if not found or int(found["port"] or 0) >= 2**16:
            raise ValueError("should be like https://USER:PASSWORD@HOST:9200, percent-encoded")
    return urls


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Annotated[Path, AfterValidator(Path.expanduser), AfterValidator(Path.absolute)] = Field(
        default_factory=lambda: user_data_path("geosift", appauthor=False)
    )
    api_key: SecretStr | None = None
    read_key: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None
    allowed_hosts: str = ""
    text_encoder: str = TEXT_ENCODER
    image_encoder: str = "google/siglip-base-patch16-224"
    image_hosts: str = "pbs.twimg.com, cdn.bsky.app, video.bsky.app, files.mastodon.social"
    image_timeout_s: PositiveFloat = 20
    max_images: PositiveInt = 1_000
    max_image_mb: PositiveInt = 30
    max_image_megapixels: PositiveInt = 70
    tile_url: Annotated[Url | None, BeforeValidator(_unless_none)] = (
        "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    )
    tile_attribution: str = "© OpenStreetMap contributors"
    geocoder_url: Url | None = None
    jetstream_url: ServiceUrl = "wss://jetstream.us-east.bsky.network"
    bluesky_api_url: ServiceUrl = "https://public.api.bsky.app"
    nhc_url: ServiceUrl = "https://ftp.nhc.noaa.gov"
    iem_url: ServiceUrl = "https://mesonet.agron.iastate.edu"
    mastodon_tokens: SecretStr = SecretStr("")
    mastodon_poll_s: PositiveFloat = 5
    weather_poll_s: PositiveFloat = 600
    private_hosts: str = ""
    opensearch_url: Annotated[SecretStr, AfterValidator(_checked_nodes)] | None = None
    opensearch_ca: FilePath | None = None
    opensearch_timeout_s: PositiveFloat = 30
    opensearch_shards: PositiveInt | None = None
    opensearch_replicas: NonNegativeInt = 1
    database_url: SecretStr | None = None
    max_body_mb: PositiveInt = 256
    max_unpacked_mb: PositiveInt = 256
    max_row_mb: PositiveInt = 64
    max_text_chars: PositiveInt = 25_000  # the longest post that X allows
    max_extra_chars: NonNegativeInt = 8_000
    max_upload_mb: PositiveInt = 8_192
    max_nesting: int = Field(200, ge=10, le=240)
    max_requests: PositiveInt = 256
    max_batch: PositiveInt = 250_000
    jvm_heap_mb: int = Field(1024, ge=128)

    @property
    def opensearch_nodes(self) -> list[str]:
        urls = self.opensearch_url.get_secret_value() if self.opensearch_url else ""
        return urls.replace(",", " ").split()

    @property
    def max_image_bytes(self) -> int:
        return self.max_image_mb * 2**20


def load_settings(**given: Any) -> Settings:
    """Those given, over the environment's; or an error that names the variable at fault."""
    try:
        return Settings(**given)
    except ValidationError as invalid:
        errors = [
            {**error, "loc": [f"{PREFIX}{error['loc'][0]}".upper()]} for error in invalid.errors()
        ]
        raise InvalidInputError(describe(errors)) from None
