"""The five retrieval models that the paper compares."""

from enum import StrEnum


class Similarity(StrEnum):
    TF_IDF = "tf_idf"
    IDF = "idf"
    DFR = "dfr"
    LMD = "lmd"
    BM25 = "bm25"


# A Lucene class and its arguments; a string argument is another class of the same package.
LUCENE_SIMILARITIES: dict[Similarity, tuple[str, tuple[str | float, ...]]] = {
    Similarity.TF_IDF: ("ClassicSimilarity", ()),
    Similarity.IDF: ("BM25Similarity", (0.0, 0.0)),  # no term frequency, no length: IDF remains
    Similarity.DFR: ("DFRSimilarity", ("BasicModelIn", "AfterEffectB", "NormalizationH2")),
    Similarity.LMD: ("LMDirichletSimilarity", ()),
    Similarity.BM25: ("BM25Similarity", ()),
}
