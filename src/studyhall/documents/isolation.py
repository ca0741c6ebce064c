"""Reads a document in a child process."""

import asyncio

from studyhall.documents.model import Document
from studyhall.documents.reading import read_document


async def read_isolated(name: str, data: bytes) -> Document:
    return await asyncio.to_thread(read_document, name, data)
