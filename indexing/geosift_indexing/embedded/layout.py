"""What the writer and the reader of a Lucene index share. Only for use inside a JVM job."""

from pathlib import Path

from geosift_indexing.jvm import Java, java

# The fields. BARE has the terms without counts or lengths, which IDF searches a sixth faster.
TERMS, BARE, RECORD = "terms", "bare", "record"
LUCENE = "org.apache.lucene."


def directory(folder: Path) -> Java:
    return lucene("store.FSDirectory").open(java("java.io.File")(str(folder)).toPath())


def lucene(name: str) -> Java:
    return java(LUCENE + name)
