"""What steps have in common: the files that they meet in, and the rules for making and keeping those."""
