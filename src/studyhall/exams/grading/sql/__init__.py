"""SQL answers, run beside the solution."""
