"""The 2017 paper's two methods, and the credibility that weighs its vote."""
