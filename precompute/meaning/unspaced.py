"""Words for Chinese, Japanese and Thai, which are written without spaces.

The encoder's tokenizer knows their common words. Topics come mostly from the meaning tokens, so
these rough words serve chiefly to describe them.
"""

from collections.abc import Sequence

import regex

from precompute.meaning import encoder, model

RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")
# Single signs and Japanese endings are mostly grammar, and so are these.
GRAMMAR = regex.compile(
    r".|\p{Han}?\p{Hiragana}+|と?思.*|\p{Thai}{2}"
    r"|[我你他她它][们們的]?(觉得|覺得|认为|認為)?|[这這那一][个個些样樣种種是]|因[为為]|所以|但是|而且|如果"
    r"|可以|已[经經]|[应應][该該]|就是|[还還]是|[觉覺]得|[认認][为為]|非常"
    r"|ที่|และ|ของ|การ|ความ|เป็น|ได้|ให้|นี้|นั้น|เพราะ|ว่า|กับ|แต่|มาก|ฉัน|แล้ว|ทําให้|จาก"
)


def spaced(texts: Sequence[str]) -> list[str]:
    """The texts with spaces between such words. Without the model they stay as they are."""
    runs = {run for text in texts if not text.isascii() for run in RUN.findall(text)}
    if not runs or not model.is_ready():
        return list(texts)
    tokenizer = encoder.load().tokenizer

    def words(run: str) -> str:
        pieces = (tokenizer.decode([piece]).strip() for piece in tokenizer.encode(run).ids)
        return f" {' '.join(piece for piece in pieces if piece and not GRAMMAR.fullmatch(piece))} "

    split = {run: words(run) for run in runs}
    return [RUN.sub(lambda run: split[run[0]], text) for text in texts]
