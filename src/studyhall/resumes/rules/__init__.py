"""The checklists judged with no model. Each rule is a pure function from a resume to what it found."""
