"""Picture scores on real photos: accuracy, and speed beside a plain transformers loop.

With `--train`, the four rows of the paper's Table 3 instead.
"""

import csv
import json
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sklearn.metrics import f1_score

from benchmarks.harness import REAL_DATA, Geosift, seconds, show
from geosift.settings import Settings

_FOLDER = REAL_DATA / "images"
_TAGS = ("flood", "destruction")
_TABLE_3 = ("vgg16 --frozen", "resnet50 --frozen", "inception_v3 --frozen", "inception_v3")
type Label = dict[str, str]
type Result = dict[str, Any]


def halves() -> tuple[list[Label], list[Label]]:
    """The sentences were tuned on the first. Only the second is reported."""
    with (_FOLDER / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    tuning, held_out = (
        [
            row | {"path": str(_FOLDER / row["path"])}
            for row in rows
            if zlib.crc32(row["path"].encode()) % 2 == half
        ]
        for half in (0, 1)
    )
    return tuning, held_out


def by_command(geosift: Geosift, labels: list[Label], *options: str) -> list[Result]:
    out = geosift.run("image", "score", *(label["path"] for label in labels), *options)
    return list(map(json.loads, out.splitlines()))


def by_transformers(labels: list[Label]) -> tuple[list[Result], float]:
    """Float32, in batches, on every core, with our sentences. Loading is not timed."""
    import torch
    import transformers

    from geosift.relevance.image.siglip import ZeroShot

    name = Settings().image_encoder
    model = transformers.SiglipModel.from_pretrained(name).requires_grad_(False)
    processor, head = transformers.AutoProcessor.from_pretrained(name), ZeroShot(model, name)
    start, chances = time.perf_counter(), []
    for at in range(0, len(labels), 8):
        images = [Image.open(label["path"]).convert("RGB") for label in labels[at : at + 8]]
        with torch.inference_mode():
            pixels = processor(images=images, return_tensors="pt").pixel_values
            chances += head(model.vision_model(pixels).pooler_output).tolist()
    results = [
        {
            "related": related >= 0.5,
            "tags": [
                tag for tag, p in zip(_TAGS, tags[::2], strict=True) if min(related, p) >= 0.5
            ],
        }
        for related, *tags in chances
    ]
    return results, time.perf_counter() - start


def show_accuracy(labels: list[Label], systems: dict[str, list[Result]]) -> None:
    truth = np.array([label["related"] == "1" for label in labels])
    source = np.array([label["source"] for label in labels])
    rows, by_source = [], []
    for name, results in systems.items():
        said = np.array([result["related"] for result in results])
        rows.append([name, f1_score(truth, said)])
        for tag in _TAGS:
            tagged = np.array([tag in result["tags"] for result in results])
            has = np.array([label[tag] == "1" for label in labels])
            rows[-1] += [tagged[has].mean(), tagged[~truth].mean()]
        by_source.append([name, *((said == truth)[source == s].mean() for s in np.unique(source))])
    measures = [f"{tag}: {what}" for tag in _TAGS for what in ("recall", "unrelated tagged")]
    show([f"{len(labels)} pictures", "related F1", *measures], rows, ".3f")
    show(
        ["accuracy", *(f"{s} ({(source == s).sum()})" for s in np.unique(source))], by_source, ".3f"
    )


def default_model(geosift: Geosift, labels: list[Label]) -> None:
    by_command(geosift, labels[:1])  # makes the model, if this is its first use
    cold = seconds(by_command, geosift, labels[:1])
    start = time.perf_counter()
    ours = by_command(geosift, labels)
    times = {"geosift image score": time.perf_counter() - start}
    with geosift.serving() as client:
        files = [("files", Path(label["path"]).read_bytes()) for label in labels]
        times["POST /v1/images/score"] = seconds(
            lambda: client.post("/v1/images/score", files=files).raise_for_status()
        )
    theirs, times["transformers"] = by_transformers(labels)
    show_accuracy(labels, {"geosift (8 bits)": ours, "transformers (float32)": theirs})
    rows = [[name, len(labels) / t, times["transformers"] / t] for name, t in times.items()]
    show(["", "pictures a second", "times transformers"], rows)
    print(f"One picture, from a cold start: {cold:.1f} s")


def table_3(geosift: Geosift, tuning: list[Label], held_out: list[Label]) -> None:
    table = geosift.home / "labels.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(tuning[0]))
        writer.writeheader()
        writer.writerows(tuning)
    systems = {}
    for row in _TABLE_3:
        options = ["--backbone", *row.split(), "--epochs", "2", "--name", "m"]
        start = time.perf_counter()
        out = geosift.run("image", "train", table, *options, "--plot", geosift.home / "roc.png")
        print(f"{row}, {time.perf_counter() - start:.0f} s\n{out}", flush=True)
        systems[row] = by_command(geosift, held_out, "--model", "m")
    show_accuracy(held_out, systems)


def main() -> None:
    tuning, held_out = halves()
    with tempfile.TemporaryDirectory() as home:
        if "--train" in sys.argv:
            table_3(Geosift(Path(home)), tuning, held_out)
        else:
            default_model(Geosift(Path(home)), held_out)


if __name__ == "__main__":
    main()
