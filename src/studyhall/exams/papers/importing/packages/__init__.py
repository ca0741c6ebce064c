"""Papers from the problem packages of online judges: ICPC and Kattis, FPS, and Hydro."""
