"""The codebook: drafting and editing it, teaching it, checking it, and its results."""
