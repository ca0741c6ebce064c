"""What the tiny models have in common: a `folder` whose files a test may change."""

import json


class ModelFiles:
    def write(self, files):
        """Bytes go in as they are, and None deletes the file."""
        for name, content in files.items():
            if content is None:
                (self.folder / name).unlink()
            else:
                (self.folder / name).write_bytes(
                    content if isinstance(content, bytes) else json.dumps(content).encode()
                )
