"""The one chat box: routing a message, and running the agent that it is for."""
