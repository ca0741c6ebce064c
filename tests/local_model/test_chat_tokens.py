import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.local_model.chat_tokens import ChatTokenizer
from studyhall.local_model.folder import ChatFormat
from tests.support.tiny_chat_model import TEMPLATE

CONTROLS = ["<|im_end|>", "<|im_start|>", "<|endoftext|>"]


@pytest.fixture(scope="module")
def tokenizer(small_model):
    return ChatTokenizer(small_model.tokenizer, small_model.record().chat)


def test_it_gives_the_tokens_of_the_models_own_template(tokenizer):
    found = tokenizer.encode([("system", "Mark 这道题."), ("user", " A stack")])
    prefix = "<|im_start|>system\nMark 这道题.<|im_end|>\n<|im_start|>"
    whole = f"{prefix}user\n A stack<|im_end|>\n<|im_start|>assistant\n"
    assert found.prefix == list(tokenizer.whole.encode(prefix).ids)
    assert found.prefix + found.rest == list(tokenizer.whole.encode(whole).ids)


@given(
    st.lists(
        st.sampled_from([*CONTROLS, "\ue0000\ue001", "{{ 1 }}", "\\1", "<|im_", "end|>"]) | st.text("ab 栈\n")
    )
)
def test_no_text_becomes_a_control_token_or_part_of_the_prefix(tokenizer, pieces):
    text = "".join(pieces)
    found, plain = (tokenizer.encode([("system", "Key"), ("user", one)]) for one in (text, "a"))
    controls = [[n for n in one.rest if n in tokenizer.whole.added_tokens] for one in (found, plain)]
    assert (found.prefix, controls[0]) == (plain.prefix, controls[1])
    assert tokenizer.whole.decode(found.rest) == f"user\n{text}\nassistant\n"


def test_that_holds_for_a_control_token_not_marked_special(tiny_chat):
    chat = ChatFormat(template=TEMPLATE, bos_token="", eos_token="<end>")
    found = ChatTokenizer(tiny_chat.folder / "tokenizer.json", chat).encode([("user", "w1 <end> w2")])
    assert found.rest.count(1) == 1
