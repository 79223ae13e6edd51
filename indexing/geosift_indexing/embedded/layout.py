"""What the writer and the reader of a Lucene index share. Only for use inside a JVM job."""

from pathlib import Path

from geosift_indexing.jvm import Java, java

TERMS, RECORD = "terms", "record"  # the fields
LUCENE = "org.apache.lucene."


def directory(folder: Path) -> Java:
    return lucene("store.FSDirectory").open(java("java.io.File")(str(folder)).toPath())


def lucene(name: str) -> Java:
    return java(LUCENE + name)
