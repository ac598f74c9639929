"""Experiments on a space, with lists of words and phrases and no parser, as in DISSECT."""
