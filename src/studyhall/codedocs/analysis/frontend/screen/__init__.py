"""A page as the user sees it: its elements, their labels, and what each control does."""
