"""The frozen values that go from one stage to the next."""
