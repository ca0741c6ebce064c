"""A shape in a group is beside the slide, or not, by where the group puts it."""

import pytest
from pptx import Presentation
from pptx.util import Inches

from studyhall.documents.readers.slide_visibility import remove_unseen_shapes


@pytest.mark.parametrize(
    ("change", "left"),
    [
        pytest.param(lambda group: None, ["near"], id="as drawn"),
        pytest.param(lambda group: setattr(group, "width", Inches(6)), ["near", "far"], id="shrunk onto it"),
        pytest.param(lambda group: setattr(group, "left", Inches(-6)), ["far"], id="moved"),
        pytest.param(lambda group: group.element.xfrm.set("flipH", "1"), ["far"], id="flipped"),
        pytest.param(lambda group: setattr(group, "rotation", 180), ["far"], id="turned"),
    ],
)
def test_only_what_lies_on_the_slide_is_left(change, left):
    deck = Presentation()  # 10 inches wide
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    group = slide.shapes.add_group_shape()
    for text, inches in (("near", 1), ("far", 13)):
        group.shapes.add_textbox(Inches(inches), Inches(1), Inches(2), Inches(1)).text = text
    change(group)
    remove_unseen_shapes(slide.element, deck.element)
    assert [shape.text for shape in group.shapes] == left
