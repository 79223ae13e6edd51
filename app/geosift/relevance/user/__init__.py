"""How much an account resembles those that Twitter verified."""
