import numpy as np
import pytest

from geosift.errors import InvalidInputError
from geosift.relevance.image.training.examples import read_examples
from geosift.settings import Settings
from tests.pictures import picture


def read(folder, rows, notes):
    for number in range(40):
        (folder / f"{number}.png").write_bytes(picture((6 * number,) * 3))
    (folder / "labels.csv").write_text("\n".join(["file,related,flood,wind,destruction", *rows]))
    return read_examples(folder / "labels.csv", "utf-8", Settings(), notes.append)


def test_the_split_is_70_to_30_for_each_label_and_copies_never_straddle_it(tmp_path):
    labels = ["yes,1,,0", ",,,1", "no,,,", "0,0,0,0"]
    rows, notes = [f"{n}.png,{labels[n % 4]}" for n in range(40)], []
    training, testing = read(tmp_path, [*rows, *rows, "gone.png,1,,,"], notes).split(seed=0)
    assert (len(training), len(testing)) == (28, 12)
    assert not set(training.thumbnail) & set(testing.thumbnail)
    assert np.nansum(testing.truth, axis=0).tolist() == [6, 3, 0, 3]
    assert [note[:22] for note in notes] == [
        "1 pictures are not fou",
        "no related picture has",
        "wind is not learnt: it",
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["1.png,0,1,,"], "line 2: the picture has a tag"), (["1.png,1,,,"], "at least 4 of each")],
)
def test_labels_that_cannot_teach_are_refused(tmp_path, rows, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(tmp_path, rows, [])
