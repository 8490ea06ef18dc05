"""Each framework has a module here that defines an `Adapter`."""
