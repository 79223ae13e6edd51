"""Two networks that read a text in any common language. `benchmarks/tagger/` trains them."""
