"""The five retrieval models that the paper compares, as each back end spells them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Similarity(StrEnum):
    TF_IDF = "tf_idf"
    IDF = "idf"
    DFR = "dfr"
    LMD = "lmd"
    BM25 = "bm25"


@dataclass(frozen=True)
class Spelling:
    lucene: tuple[str, *tuple[str | float, ...]]  # a class, then numbers or classes to make it from
    opensearch: Mapping[str, object]


# OpenSearch has dropped ClassicSimilarity. These round where it does, so that ties stay ties.
_CLASSIC = {
    "type": "scripted",
    "weight_script": {
        "source": "float idf = (float) (Math.log((field.docCount + 1.0) / (term.docFreq + 1.0))"
        " + 1); return query.boost * idf;"
    },
    "script": {
        "source": "float raw = (float) Math.sqrt(doc.freq) * (float) weight;"
        " return raw * (float) (1 / Math.sqrt(doc.length));"
    },
}

SPELLINGS = {
    Similarity.TF_IDF: Spelling(("ClassicSimilarity",), _CLASSIC),
    # With no term frequency and no length, IDF remains.
    Similarity.IDF: Spelling(("BM25Similarity", 0.0, 0.0), {"type": "BM25", "k1": 0, "b": 0}),
    Similarity.DFR: Spelling(
        ("DFRSimilarity", "BasicModelIn", "AfterEffectB", "NormalizationH2"),
        {"type": "DFR", "basic_model": "in", "after_effect": "b", "normalization": "h2"},
    ),
    Similarity.LMD: Spelling(("LMDirichletSimilarity",), {"type": "LMDirichlet"}),
    Similarity.BM25: Spelling(("BM25Similarity",), {"type": "BM25"}),
}
