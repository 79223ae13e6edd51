"""What a server runs in other processes, so that it keeps answering: jobs and refits."""
