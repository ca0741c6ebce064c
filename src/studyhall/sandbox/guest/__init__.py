"""Code that runs on the far side of a `Channel`.

It is sent as source text to whichever Python is the toolchain (3.9 or later), so it imports nothing of
Studyhall, and nothing slow: its start-up is paid for every program.
"""
