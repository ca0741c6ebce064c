"""What a checker needs round it: the ways of calling one, and the files that go into its sandbox."""
