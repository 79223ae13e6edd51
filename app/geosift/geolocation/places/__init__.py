"""What is known of the ground: towns, addresses, and where a region's tweets lie."""
