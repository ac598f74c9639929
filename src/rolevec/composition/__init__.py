"""One module for each model of composition, behind the protocol in `base`."""
