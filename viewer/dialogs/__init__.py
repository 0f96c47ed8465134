"""The windows that ask a question. None blocks: each calls back with its answer."""
