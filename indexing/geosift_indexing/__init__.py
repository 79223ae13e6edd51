"""Text and points in, Top-N hits out. The only code that knows Lucene or OpenSearch."""
