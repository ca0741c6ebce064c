"""A chat model that runs on this machine, with no key."""
