"""Papers from Word, Markdown, Moodle XML, GIFT and Aiken, with a list of what was not understood."""
