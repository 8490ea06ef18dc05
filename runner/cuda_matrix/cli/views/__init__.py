"""The longer commands' answers, as text for a terminal."""
