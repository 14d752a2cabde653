"""The mathematics. No Qt, no files."""
