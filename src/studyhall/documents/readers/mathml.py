"""A web page's formulas as one line of text."""

from studyhall.documents import formulas
from studyhall.documents.formulas import Term
from studyhall.documents.office import Element

_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none"}


def mathml_text(math: Element) -> str:
    return " ".join(_term(math).text.split())


def _term(element: Element) -> Term:
    name = element.tag.rpartition(":")[2]
    if name in _UNSEEN:
        return Term("")
    if name in ("mi", "mn", "mo", "mtext", "ms", "mspace"):
        text = formulas.letters(element.text or "").text.strip() or " " * (
            name != "mo" or element.text == "\u2061"
        )
        return Term(
            f" {text} " if name == "mtext" else text, "open" if name == "mi" and text[1:] else "closed"
        )
    terms = [_term(inner) for inner in element.iterchildren("*")]
    base, second, third = [*terms, Term(""), Term(""), Term("")][:3]
    match name:
        case "mfrac":
            has_no_line = element.get("linethickness", "1").rstrip("pxtem").strip("0.") == ""
            return (formulas.stack if has_no_line else formulas.fraction)(base.text, second.text)
        case "mover" | "munder" if formulas.is_accent(second.text):
            is_underline = name == "munder" and second.text in "¯‾―"
            return formulas.accented("_" if is_underline else second.text, base.text)
        case "msup" | "mover":
            return formulas.scripted(base, above=second.text)
        case "msub" | "munder" | "msubsup" | "munderover":
            return formulas.scripted(base, second.text, third.text)
        case "mroot":
            return formulas.root(base.text, second.text)
        case "mmultiscripts":
            return _multiscripts(element, terms)
    return _container(name, element, terms)


def _container(name: str, element: Element, terms: list[Term]) -> Term:
    notation = element.get("notation", "")
    match name:
        case "msqrt":
            return formulas.root(_row(terms).text)
        case "mtable":
            return Term("; ".join(term.text for term in terms))
        case "mtr":
            return formulas.grid([[term.text for term in terms]])
        case "mfenced":
            between = element.get("separators", ",")[:1]
            inside = terms[0] if len(terms) == 1 else Term(between.join(term.text for term in terms))
            return formulas.fenced(element.get("open", "("), inside, element.get("close", ")"))
        case "menclose" if "strike" in notation or notation == "top":
            return formulas.named("overline" if notation == "top" else "cancel", _row(terms).text)
    return _row(terms)


def _row(terms: list[Term]) -> Term:
    joined: list[Term] = []
    for term in terms:
        if term.text == ")" and len(joined) > 1 and (joined[-2].text, joined[-1].shape) == ("(", "stack"):
            joined[-2:] = [formulas.fenced("(", joined[-1], ")")]
        else:
            joined.append(term)
    return formulas.row(joined)


def _multiscripts(element: Element, terms: list[Term]) -> Term:
    tags = [inner.tag for inner in element.iterchildren("*")]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    after, before = ([term.text for term in part] for part in (terms[1:split], terms[split + 1 :]))
    whole = formulas.scripted(formulas.row(terms[:1]), " ".join(after[::2]), " ".join(after[1::2]))
    return formulas.prescripted(whole, " ".join(before[::2]), " ".join(before[1::2])) if before else whole
