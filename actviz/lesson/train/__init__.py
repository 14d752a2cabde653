"""The Train page: its state, data and runs."""
