"""A child process that a test starts and kills."""

import subprocess


class Process:
    """It gets the environment as it is at each start, and writes to `log`."""

    def __init__(self, log, command):
        self.log, self._command = log, command
        self.process = None

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log)
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
