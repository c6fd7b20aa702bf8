currency: USD
years: 4
node: {dgx-a100: 150k}
nics:
  400G: $1,500.00
switch: 30 000
