"""The encoding that a web page or a Python file declares. Unicode needs no declaration to be known."""

import codecs
import io
import re
import tokenize

import webencodings

_META = re.compile(
    rb"<!--.*?(?:-->|\Z)|<meta\s[^<>]*?charset\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE | re.DOTALL
)
_HEAD_BYTES = 4096


def of_web_page(data: bytes) -> str | None:
    """As browsers take its name: `gb2312` is GBK, and `iso-8859-1` is Windows-1252."""
    label = next(filter(None, _META.findall(data[:_HEAD_BYTES])), b"")
    encoding = webencodings.lookup(label.decode())
    if encoding is None or encoding.name.startswith("utf") or data.startswith(codecs.BOM_UTF8):
        return None
    return "gb18030" if encoding.name == "gbk" else str(encoding.codec_info.name)


def of_python(data: bytes) -> str | None:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    except SyntaxError:
        return None
    return None if encoding.startswith("utf") else encoding
