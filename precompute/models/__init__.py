"""Topic models: the engines, the one result type, and held-out likelihood."""
