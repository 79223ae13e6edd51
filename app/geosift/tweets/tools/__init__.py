"""The layouts of collecting tools and other systems: `table.py` lists them."""
