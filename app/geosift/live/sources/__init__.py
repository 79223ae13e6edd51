"""One module for each service. Its `follow` runs until its `Follower` is stopped, or it raises."""
