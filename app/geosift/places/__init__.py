"""Reading map files, and finding and resolving the places that a text names.

`maps/` reads files into features, `atlas/` builds the tables that they are looked up in, and
`mentions/` goes from a text's words, through phrases, to the places that they mean.
"""
