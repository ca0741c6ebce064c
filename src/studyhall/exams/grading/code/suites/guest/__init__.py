"""What runs in the sandbox, beside the answer. Its Python may be as old as 3.9."""
