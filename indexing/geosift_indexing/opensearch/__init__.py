"""The shared back end: indexes in an OpenSearch cluster."""
