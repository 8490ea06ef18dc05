"""What images are made of, as streams of bytes. Sending them to a daemon is the engine's job."""
