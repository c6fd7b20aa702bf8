ranks: 1
cost: {alpha: 1e-320s}
