"""The words that a user sees on a control, and the permission that shows it."""

import re
from itertools import islice

from studyhall.codedocs.analysis.facts import Permission
from studyhall.codedocs.analysis.frontend.facts import PAGING
from studyhall.codedocs.analysis.frontend.screen.elements import Element
from studyhall.codedocs.analysis.frontend.script.machine import Machine
from studyhall.codedocs.analysis.frontend.script.values import Value, Words, strings

_MAX_LABEL = 40
_SHOWN_SLOTS = ("", "default", "reference", "trigger", "label")
_CAPTIONS = ("formitem", "formmodelitem", "column", "tooltip", "descriptionsitem", "field")
_GUARD_PROP = re.compile(
    r"(?i)v-.*(?:perm|auth|role|access|action).*|perms?|permissions?|auth(?:ority)?|auths|roles?"
)
_GUARD_CALL = re.compile(r"(?i)\w*(?:perm|auth|role|access)\w*\s*\(\s*\[?\s*['\"]")
_GUARD_FLAG = re.compile(r"(?i)(?<![!\w.?])[\w.?]{0,60}(?:is_?admin|is_?superuser|is_?staff)\b")


def own_text(element: Element) -> str:
    """The text written inside it, without that of its menus, tips and dialogs, or of its busy state."""
    shown = [
        part
        for part in element.content
        if isinstance(part, Words)
        or not (part.is_dialog or part.slot not in _SHOWN_SLOTS or "menu" in part.kind)
    ]
    if element.kind.endswith(("popconfirm", "tooltip")):  # its bare text is the question, not the button
        shown = [part for part in shown if isinstance(part, Element)] or shown
    words = list(filter(None, (part.read() if isinstance(part, Words) else own_text(part) for part in shown)))
    return " ".join([word for word in words if not word.endswith("...")] or words)


def label(m: Machine, element: Element, event: str = "") -> str:
    if "pagination" in element.kind or "page" in event.lower():
        return PAGING
    is_container = element.kind.endswith(("select", "table", "tree", "tabs", "group", "form"))
    written = "" if is_container else own_text(element)
    written = written if re.search(r"\w", written) else ""  # an arrow or a cross
    found = (written if len(written) <= _MAX_LABEL else "") or element.said(
        m, "text", "label", "title", "ariaLabel", "aria-label", "tooltip"
    )
    return (found or caption(m, element) or element.said(m, "placeholder") or written)[:_MAX_LABEL].strip()


def caption(m: Machine, element: Element) -> str:
    """The heading of the form item, column or tooltip around it."""
    for above in element.lineage():
        if above.owner is element.owner and above.kind.endswith(_CAPTIONS):
            found = above.said(m, "label", "content", "title", "header")
            if found and found.lower() not in ("操作", "action", "actions", "operation"):
                return found
    return ""


def icon(m: Machine, element: Element) -> str:
    """For a control with no words: what its icon is called."""
    for one in islice(element.walk(inner=False), 3):
        named = one.said(m, "icon", "iconClass") or (
            one.said(m, "class", "className") if one.kind == "i" else ""
        )
        if not named and one is not element and not one.content and one.markup.tag[:1].isupper():
            named = one.markup.tag
        if named:
            return re.sub(r"^.*(?:(?:icon|fa|mdi)-|:)|Outlined$|Filled$|Icon$", "", named)
    return ""


def title(m: Machine, dialog: Element) -> str:
    headings = (
        own_text(one) for one in dialog.walk(inner=False) if one.kind.endswith(("title", "modalheader"))
    )
    return (dialog.said(m, "title", "header") or next(headings, ""))[:_MAX_LABEL]


def heading(root: Element) -> str:
    """The page's first heading, if it is all fixed text."""
    for one in root.walk():
        if one.kind in ("h1", "h2", "h3") and not one.dialog:
            words = own_text(one).strip(" ,，:：")
            is_fixed = len(one.markup.children) <= len(one.content) and not words.endswith(("[", "]"))
            return words if is_fixed and len(words) <= 30 and not words.isdigit() else ""
    return ""


def permissions(m: Machine, element: Element) -> tuple[Permission, ...]:
    """Those of the nearest guard."""
    for above in element.lineage():
        markup = above.markup
        found = [
            (name, code)
            for name in markup.props
            if _GUARD_PROP.fullmatch(name) and name != "role"
            for code in codes(m, above.prop(m, name))
        ]
        for condition in markup.conditions:
            if call := _GUARD_CALL.search(condition[:300]):
                found += [(call[0], code) for code in re.findall(r"['\"]([^'\"]+)['\"]", condition)]
            elif flag := _GUARD_FLAG.search(condition[:300]):
                return (Permission("check", flag[0], markup.spot.file, markup.spot.line),)
        if found:
            return tuple(
                Permission(
                    "role" if "role" in how.lower() else "permission",
                    code,
                    markup.spot.file,
                    markup.spot.line,
                )
                for how, code in found
            )
    return ()


def codes(m: Machine, value: Value) -> list[str]:
    return [
        code for one in m.elements(value) or [value] for code in strings(one) if code.isprintable() and code
    ]


def spelt_out(name: str) -> str:
    """`handleSortChange` as `Sort change`, for what has no words but its name in the code."""
    bare = re.sub(r"^(?:handle|on)(?=[A-Z])|(?<=[a-z])(?:Handler|Screen|Page|View)$", "", name)
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]+", " ", bare).strip().capitalize()
