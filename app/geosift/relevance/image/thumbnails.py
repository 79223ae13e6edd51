"""A picture as it is kept and scored: small, upright, in RGB and without metadata."""

import io
from pathlib import Path

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from geosift.relevance.image.problems import Problem
from geosift.settings import Settings

type Picture = bytes | Problem  # a JPEG thumbnail, or why there is none

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "TIFF", "BMP")
_SIDE = 512
register_heif_opener()  # the HEIC photos of phones
Image.MAX_IMAGE_PIXELS = None  # the limit is a setting, checked below


def thumbnail(content: bytes, settings: Settings) -> Picture:
    if len(content) > settings.max_image_bytes:
        return Problem.TOO_LARGE
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if image.width * image.height > settings.max_image_megapixels * 10**6:
            return Problem.TOO_LARGE
        out = io.BytesIO()
        _shrunk(image).save(out, "JPEG", quality=88)
    except Exception:  # Pillow's decoders raise many kinds
        return Problem.BROKEN
    return out.getvalue()


def thumbnail_of_file(path: Path, settings: Settings) -> Picture:
    try:
        if not path.is_file():
            return Problem.MISSING
        with path.open("rb") as file:
            return thumbnail(file.read(settings.max_image_bytes + 1), settings)
    except OSError:
        return Problem.MISSING


def opened(jpeg: bytes) -> Image.Image:
    return Image.open(io.BytesIO(jpeg))


def _shrunk(image: Image.Image) -> Image.Image:
    scale = _SIDE / max(image.size)
    image.draft("RGB", (int(image.width * scale) + 1, int(image.height * scale) + 1))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # converting would clip it to white
        image = image.convert("I").point(lambda level: level / 257)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_SIDE, _SIDE))
    # Pasting copies the pixels and nothing else.
    canvas = Image.new("RGB", image.size, "white")
    canvas.paste(image, mask=image if image.mode == "RGBA" else None)
    return canvas
