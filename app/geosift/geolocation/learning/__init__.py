"""Making a model from a region's tweets. Only a build imports this, which takes a second."""
