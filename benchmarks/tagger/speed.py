"""Tagging, beside a plain transformers loop over the same tuned encoder; and `event add`.

python -m benchmarks.tagger.speed
"""

import itertools
import random
import tempfile
from pathlib import Path

import torch
from transformers import AutoModel

from benchmarks import harveyner
from benchmarks.harness import Geosift, measured, real_tweets, seconds, show, write
from geosift.relevance.text.reading import Readings
from geosift.relevance.text.tagger import files, tagger
from geosift.relevance.text.tagger.networks import Careful
from geosift.relevance.text.tagger.tokens import WINDOW, Tokenizer, framed, readable
from geosift.settings import TEXT_ENCODER

_TAGGED, _ADDED = 3_000, 100_000


def _plainly(network: Careful, tokenizer: Tokenizer, texts: list[str]) -> None:
    """Float32 on every core, in batches of texts of about one length."""
    rows = sorted(tokenizer(list(map(readable, texts))), key=len)
    for some in itertools.batched(rows, 64):
        windows = [torch.tensor(framed(each[:WINDOW])) for each in some]
        tokens = torch.nn.utils.rnn.pad_sequence(windows, batch_first=True, padding_value=1)
        with torch.inference_mode():
            network(network.encoder.embeddings.word_embeddings(tokens), tokens != 1)


def main() -> None:
    ours, encoder = tagger.load(TEXT_ENCODER), files.fetched(TEXT_ENCODER)
    network, tokenizer = Careful(AutoModel.from_pretrained(encoder)).eval(), Tokenizer(encoder)
    network.load(files.WEIGHTS / "careful.safetensors")
    network.merge()
    irma, rows = real_tweets("irma/tweets.csv.gz"), []
    Readings.of(ours, ["Trapped on the roof, please send a boat"])
    for name, tweets in (("Irma", irma), ("Harvey", harveyner.tweets("train"))):
        distinct = {readable(each.text): each.text for each in tweets}
        texts = random.Random(0).sample(list(distinct.values()), _TAGGED)
        took, peer = seconds(Readings.of, ours, texts), seconds(_plainly, network, tokenizer, texts)
        rows.append([name, round(_TAGGED / took), round(_TAGGED / peer), peer / took])
    show(["distinct texts a second", "geosift", "transformers", "times"], rows, ".1f")

    with tempfile.TemporaryDirectory() as folder:
        geosift, tweets = Geosift(Path(folder)), irma + real_tweets("sandy/tweets.csv.gz")
        tweets += real_tweets("cities/miami/history.csv.gz")
        path = write(Path(folder, "tweets.jsonl"), tweets[:_ADDED])
        geosift.run("event", "create", "e", "--terms", "irma,sandy,hurricane")
        took, peak_mb = measured(geosift, "event", "add", "e", path)
    count = min(len(tweets), _ADDED)
    print(f"event add of {count:,} real tweets: {count / took:,.0f} a second, {peak_mb:,} MB")


if __name__ == "__main__":
    main()
