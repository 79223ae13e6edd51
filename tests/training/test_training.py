import json
import random

import pytest
from PIL import Image, ImageDraw


def draw(path, background, chance):
    image = Image.new("RGB", (96, 96), background)
    for _ in range(6):
        x, y = chance.randrange(80), chance.randrange(80)
        ImageDraw.Draw(image).ellipse((x, y, x + 14, y + 14), "black")
    image.save(path)


@pytest.mark.parametrize("options", [["resnet50", "--frozen"], ["inception_v3", "--epochs", "1"]])
def test_a_trained_model_is_measured_plotted_and_used(fresh, tmp_path, options):
    chance, lines = random.Random(0), ["path,related,flood,wind,destruction"]
    for colour, labels in {"blue": "1,1,,", "red": "1,,,1", "white": "0,,,"}.items():
        for number in range(7):
            draw(tmp_path / f"{colour}{number}.png", colour, chance)
            lines.append(f"{colour}{number}.png,{labels}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    plot = tmp_path / "roc.png"
    options = ["--name", "mine", "--plot", plot, "--backbone", *options]
    table = fresh.run("image", "train", tmp_path / "labels.csv", *options)
    assert "multi-label F1" in table
    assert Image.open(plot).width > 1000

    files = [tmp_path / f"{colour}0.png" for colour in ("blue", "red", "white")]
    results = list(
        map(json.loads, fresh.run("image", "score", *files, "--model", "mine").splitlines())
    )
    assert all(0 <= r["image_score"] <= 100 and r["p_wind"] is None for r in results)
    if "--frozen" in options:  # one step of tuning learns too little to tell
        assert [r["tags"] for r in results] == [["flood"], ["destruction"], []]
