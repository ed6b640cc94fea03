import numpy as np

from pcs.training.attributes import fit_heads


def test_the_heads_apply_to_unscaled_inputs():
    inputs = np.random.default_rng(0).normal(50, 9, (900, 30))
    labels = np.column_stack([inputs[:, 0] > 50, inputs[:, -1] < 45])
    weights, biases = fit_heads((inputs[:600], labels[:600]), (inputs[600:750], labels[600:750]))
    assert (((inputs[750:] @ weights.T + biases > 0) == labels[750:]).mean(axis=0) > 0.85).all()
