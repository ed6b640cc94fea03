"""The explorer's panels. Each lays out one slide, for the live page and the saved figure alike."""
