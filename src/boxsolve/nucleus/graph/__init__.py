"""A chamber's state graph."""
