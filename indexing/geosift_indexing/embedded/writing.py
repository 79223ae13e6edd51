"""Writing a Lucene index whose documents are numbered in the order that they come."""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from geosift_indexing import jvm, pipelines
from geosift_indexing.backend import Older
from geosift_indexing.embedded.layout import BARE, LUCENE, RECORD, TERMS, directory, lucene
from geosift_indexing.jvm import Java
from geosift_indexing.similarities import Similarity

_SLICE_CHARS = 1_000_000


def write_index(
    folder: Path,
    documents: Iterable[str],
    records: Iterable[str] | None = None,
    similarities: Collection[Similarity] = tuple(Similarity),
    older: Older | None = None,
) -> None:
    """Index documents of space-separated terms, storing a record with each if there are any."""
    fields = tuple(sorted({BARE if kind is Similarity.IDF else TERMS for kind in similarities}))
    lines: Iterable[str] = ("\t".join([terms] * len(fields)) for terms in documents)
    lines = map("\t".join, zip(lines, records, strict=True)) if records else lines
    try:
        adding = jvm.submit(lambda: None)
        writer = jvm.run(lambda: _Writer(folder, _to_document(fields, bool(records))))
        try:
            if older and not older.goes_last:
                jvm.run(lambda: writer.take_over(older.folder), urgent=False)
            for some in _slices(lines):  # the next is made while Lucene takes in the last
                adding.result()
                adding = jvm.submit(functools.partial(writer.add, some), urgent=False)
            adding.result()
            if older and older.goes_last:
                jvm.run(lambda: writer.take_over(older.folder), urgent=False)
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

    def take_over(self, folder: Path) -> None:
        """Copy in another index's documents, after those that are here."""
        self._writer.addIndexes(directory(folder))

    def commit(self) -> None:
        self._writer.forceMerge(1)  # one segment searches twice as fast as eight
        self._writer.commit()

    def close(self) -> None:
        self._writer.close()
        del self._writer, self._pipeline


@functools.cache
def _to_document(searched: tuple[str, ...], has_record: bool) -> Java:
    """From a line with a tab between its fields, to a list of them."""
    text, kind = "java.lang.String", LUCENE + "index.IndexableFieldType"
    field = pipelines.constructor(LUCENE + "document.Field", text, "java.lang.CharSequence", kind)
    stored = pipelines.constructor(LUCENE + "document.StoredField", text, text)
    bind = pipelines.bind
    fields = [bind(bind(field, 2, _field_type(name)), 0, name) for name in searched]
    fields += [bind(stored, 0, RECORD)] * has_record
    as_list = pipelines.method("java.util.List", "of", *["java.lang.Object"] * len(fields))
    parts = pipelines.splitting("\t", len(fields))
    return pipelines.chain(parts, pipelines.spread(as_list, *fields))


def _field_type(name: str) -> Java:
    indexed, options = lucene("document.FieldType")(), lucene("index.IndexOptions")
    indexed.setIndexOptions(options.DOCS if name == BARE else options.DOCS_AND_FREQS)
    indexed.setOmitNorms(name == BARE)
    return indexed
