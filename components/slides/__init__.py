"""Drawing the slides that precompute.story describes.

`layout` places a slide's parts once. `html` and `powerpoint` then draw what it placed.
"""
