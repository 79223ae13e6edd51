import io
import random

import numpy as np
import pytest
from matplotlib import cbook
from PIL import ExifTags, Image, ImageDraw

from geosift.errors import UnavailableError, UnreadableDataError
from geosift.relevance.image import zero_shot
from geosift.relevance.image.classifier import classifier
from geosift.relevance.image.problems import Problem
from geosift.relevance.image.thumbnails import opened, thumbnail
from geosift.settings import Settings
from tests.pictures import BEACH, FLOOD, install_model, picture, saved

SETTINGS = Settings()


def scene():
    """Black at the top left, and white elsewhere."""
    image = Image.new("RGB", (900, 600), "white")
    ImageDraw.Draw(image).rectangle((0, 0, 449, 299), "black")
    return image


def turned():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(scene().transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


def see_through():
    image = Image.new("RGBA", scene().size)
    image.putalpha(scene().convert("L").point(lambda level: 255 - level))
    return image


@pytest.mark.parametrize(
    "make",
    [
        turned,
        lambda: saved(scene().convert("CMYK"), "JPEG"),
        lambda: saved(scene().convert("L"), "JPEG", progressive=True),
        lambda: saved(scene(), "MPO", save_all=True, append_images=[scene()]),
        lambda: saved(see_through(), "PNG"),
        lambda: saved(see_through(), "WEBP"),
        lambda: saved(see_through(), "GIF"),
        lambda: saved(scene(), "GIF", save_all=True, append_images=[scene().rotate(180)]),
        lambda: saved(scene().convert("1"), "BMP"),
        lambda: saved(scene(), "TIFF"),
        lambda: saved(scene(), "AVIF"),
        lambda: saved(Image.fromarray(np.asarray(scene().convert("L"), "u2") * 253 + 900), "PNG"),
    ],
)
def test_every_way_of_saving_a_picture_gives_the_same_thumbnail(make):
    small = opened(thumbnail(make(), SETTINGS))
    assert (small.size, small.mode) == ((512, 341), "RGB")
    assert np.abs(np.asarray(small, int) - np.asarray(scene().resize(small.size))).mean() < 4


def test_a_thumbnail_has_no_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "secret"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (25.0, 46.0, 12.0)
    original = picture(
        FLOOD, "JPEG", exif=exif, comment="secret", xmp=b"secret", icc_profile=b"secret"
    )
    small = thumbnail(original, SETTINGS)
    assert original.count(b"secret") == 4
    assert b"secret" not in small
    assert not opened(small).getexif()


def test_what_is_too_large_is_refused_before_it_is_decoded():
    heading = saved(Image.new("1", (9_000, 9_000)), "PNG")[:100]
    assert thumbnail(heading, SETTINGS) is Problem.TOO_LARGE
    assert thumbnail(picture(FLOOD) + bytes(2**20), Settings(max_image_mb=1)) is Problem.TOO_LARGE


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "GIF"])
def test_damage_gives_a_thumbnail_or_a_problem(form):
    whole, chance = saved(scene().resize((90, 60)), form), random.Random(0)
    assert thumbnail(whole[: len(whole) // 2], SETTINGS) is Problem.BROKEN
    for _ in range(50):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        result = thumbnail(bytes(damaged), SETTINGS)
        assert isinstance(result, Problem) or opened(result).mode == "RGB"


def test_tags_are_given_only_for_a_related_picture(tmp_path):
    install_model(tmp_path)
    small = [thumbnail(picture(colour), SETTINGS) for colour in (FLOOD, BEACH)]
    chances = classifier(Settings(home=tmp_path), "colour")([*small, Problem.BROKEN])
    assert chances.p_related == pytest.approx([0.9, 0.12, np.nan], abs=0.01, nan_ok=True)
    assert chances.p_flood == pytest.approx([0.9, np.nan, np.nan], abs=0.01, nan_ok=True)


def test_a_picture_seen_before_is_not_scored_again(tmp_path, monkeypatch):
    install_model(tmp_path)
    model, runs = classifier(Settings(home=tmp_path), "colour"), []
    run = model._session.run
    monkeypatch.setattr(model._session, "run", lambda *given: runs.append(1) or run(*given))
    for _ in range(2):
        model([thumbnail(picture(FLOOD), SETTINGS)] * 5)
    assert len(runs) == 1


def test_a_damaged_model_or_encoder_is_named(tmp_path):
    install_model(tmp_path).write_bytes(b"half")
    with pytest.raises(UnreadableDataError, match=r"colour\.onnx is damaged"):
        classifier(Settings(home=tmp_path), "colour")
    with pytest.raises(UnavailableError, match="could not be fetched"):
        zero_shot.ensure("not/a/model")


def test_the_default_model_reads_what_a_picture_shows(picture_model):
    def captioned(words):
        """SigLIP reads, which lets a test show it a disaster without holding a photo of one."""
        image = Image.new("RGB", (448, 448), "white")
        ImageDraw.Draw(image).text((224, 224), words, "black", anchor="mm", font_size=60)
        return saved(image, "PNG")

    with cbook.get_sample_data("grace_hopper.jpg") as file:
        portrait = Image.open(io.BytesIO(file.read()))
    shown = [captioned("flooded street\nflood water"), saved(portrait, "PNG"), picture("black")]
    chances = picture_model([thumbnail(each, SETTINGS) for each in shown])
    assert chances.tag_bits().tolist() == [1, 0, 0]
    assert (chances.p_related[1:] < 0.1).all()
