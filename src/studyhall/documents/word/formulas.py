"""Office's equations as one line of text, such as `(a+b)/2` or `x^2`."""

from studyhall.documents.office import Element
from studyhall.documents.word.xml import M, local_name


def formula_text(element: Element | None) -> str:
    if element is None or local_name(element) in ("del", "moveFrom"):
        return ""
    name = local_name(element)

    def part(tag: str, before: str = "") -> str:
        text = formula_text(element.find(M + tag))
        return text and before + (text if text.isalnum() or len(text) == 1 else f"({text})")

    def mark(tag: str, default: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{tag}")
        return default if found is None else found.get(M + "val", "")

    def each(tag: str, separator: str) -> str:
        return separator.join(map(formula_text, element.iterfind(M + tag)))

    match name:
        case "t":
            return element.text or ""
        case "f":
            return part("num") + part("den", "/")
        case "sSup" | "sSub" | "sSubSup" | "limLow" | "limUpp":
            below = part("sub", "_") + part("lim", "_" if name == "limLow" else "^")
            return each("e", "") + below + part("sup", "^")
        case "rad":
            return part("deg") + part("e", "√")
        case "nary":
            return f"{mark('chr', '∫')}{part('sub', '_')}{part('sup', '^')} {each('e', '')}"
        case "d":
            return mark("begChr", "(") + each("e", mark("sepChr", "|")) + mark("endChr", ")")
        case "func":
            return f"{each('fName', '')} {each('e', '')}"
        case "m":
            return each("mr", "; ")
        case "mr" | "eqArr":
            return each("e", ", ")
    return "".join(map(formula_text, element))
