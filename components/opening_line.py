"""The plain sentence that answers a page's question."""

from components.markup import Content, tag
from precompute.prose.sentences import Finding


def opening_line(answer: Finding) -> Content:
    return tag("div", tag("h1", answer.headline), tag("p", answer.detail), class_="lede verdict")
