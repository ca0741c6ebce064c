"""From the text of a program to its statements, each in one spelling."""
