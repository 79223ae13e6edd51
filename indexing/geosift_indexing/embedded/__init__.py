"""The default back end: Lucene in this process, and arrays mapped from disk."""
