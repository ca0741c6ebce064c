from studyhall.core.settings import EnvSettings


class DocumentSettings(EnvSettings):
    ocr: bool = False
