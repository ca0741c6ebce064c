"""Pages, and the way from each control to the endpoint that it calls."""
