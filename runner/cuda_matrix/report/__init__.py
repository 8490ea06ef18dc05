"""What is shown of results: the formats, merging and the diff."""
