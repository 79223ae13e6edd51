"""Our method: candidates from retrieval and the author's history, ranked by a trained model."""
