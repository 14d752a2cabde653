"""One module for each subcommand of `actviz`."""
