"""Taking things out of the window."""
