"""Reports of one need at one place and time, and the work that staff do on them."""
