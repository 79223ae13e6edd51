"""Events: storing, scoring and filtering the tweets of a disaster."""
