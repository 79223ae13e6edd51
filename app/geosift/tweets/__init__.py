"""The Tweet record, and the readers and writers of files."""
