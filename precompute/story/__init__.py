"""A study's story: which slides it has and what each one says. components/slides draws them."""
