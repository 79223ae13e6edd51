"""The kinds of file that hold rows. Each gives rows with `columns`, whatever those mean."""
