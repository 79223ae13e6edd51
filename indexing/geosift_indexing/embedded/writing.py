"""Writing a Lucene index whose documents are numbered in the order that they come."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from geosift_indexing import jvm, pipelines
from geosift_indexing.embedded.layout import LUCENE, RECORD, TERMS, directory, lucene
from geosift_indexing.jvm import Java

_SLICE_CHARS = 1_000_000


def write_index(
    folder: Path,
    documents: Iterable[str],
    records: Iterable[str] | None = None,
    *,
    counts: bool = True,
) -> None:
    """Index documents of space-separated terms, storing a record with each if there are any.

    Without `counts` of terms and lengths it is faster, but serves only IDF.
    """
    lines = map("\t".join, zip(documents, records, strict=True)) if records else documents
    try:
        adding = jvm.submit(lambda: None)
        writer = jvm.run(lambda: _Writer(folder, _to_document(bool(records), counts)))
        try:
            for some in _slices(lines):  # the next is made while Lucene takes in the last
                adding.result()
                adding = jvm.submit(functools.partial(writer.add, some), urgent=False)
            adding.result()
            jvm.run(writer.commit, urgent=False)
        finally:
            jvm.run(writer.close, urgent=False)
    except Exception as error:
        if getattr(error, "classname", "").startswith(("java.io.", "java.nio.")):
            raise OSError(f"an index cannot be written: {error.innermessage}") from None  # type: ignore[attr-defined]
        raise


def _slices(lines: Iterable[str]) -> Iterator[list[str]]:
    some, size = [], 0
    for line in lines:
        some.append(line)
        if (size := size + len(line)) > _SLICE_CHARS:
            yield some
            some, size = [], 0
    yield some


class _Writer:
    """Its Java objects. Even letting go of one is a Java call, so all this is for jobs."""

    def __init__(self, folder: Path, to_document: Java) -> None:
        config = lucene("index.IndexWriterConfig")(lucene("analysis.core.WhitespaceAnalyzer")())
        config.setMergePolicy(lucene("index.LogDocMergePolicy")())  # the default reorders documents
        config.setRAMBufferSizeMB(64.0)
        config.setUseCompoundFile(False)
        config.setCommitOnClose(False)
        self._writer = lucene("index.IndexWriter")(directory(folder), config)
        add = pipelines.method(LUCENE + "index.IndexWriter", "addDocument", "java.lang.Iterable")
        self._pipeline = pipelines.pipeline(
            to_document,
            pipelines.bind(add, 0, self._writer),
            pipelines.method("java.lang.String", "valueOf", "java.lang.Object"),
            in_parallel=False,
        )

    def add(self, lines: Sequence[str]) -> None:
        pipelines.apply(self._pipeline, lines)

    def commit(self) -> None:
        self._writer.forceMerge(1)  # one segment searches twice as fast as eight
        self._writer.commit()

    def close(self) -> None:
        self._writer.close()
        del self._writer, self._pipeline


@functools.cache
def _to_document(has_record: bool, counts: bool) -> Java:
    """From a line of terms, and after a tab its record, to a list of fields."""
    indexed, options = lucene("document.FieldType")(), lucene("index.IndexOptions")
    indexed.setIndexOptions(options.DOCS_AND_FREQS if counts else options.DOCS)
    indexed.setOmitNorms(not counts)
    text, kind = "java.lang.String", LUCENE + "index.IndexableFieldType"
    field = pipelines.constructor(LUCENE + "document.Field", text, "java.lang.CharSequence", kind)
    stored = pipelines.constructor(LUCENE + "document.StoredField", text, text)
    bind = pipelines.bind
    fields = [bind(bind(field, 2, indexed), 0, TERMS), *[bind(stored, 0, RECORD)] * has_record]
    as_list = pipelines.method("java.util.List", "of", *["java.lang.Object"] * len(fields))
    parts = pipelines.splitting("\t", len(fields))
    return pipelines.chain(parts, pipelines.spread(as_list, *fields))
