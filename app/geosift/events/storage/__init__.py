"""An event's tables, in SQLite or PostgreSQL, and the statements that change them."""
