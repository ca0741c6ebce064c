"""Long work that shows its progress and goes on after a restart."""
