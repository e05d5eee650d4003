"""A small game against the crews. It uses only public names, so it can start a game of your own."""
