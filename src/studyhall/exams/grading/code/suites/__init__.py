"""The teacher's pytest, unittest and JUnit files, scored case by case."""
