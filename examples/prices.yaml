# MADE-UP EXAMPLE PRICES. No vendor quoted them: copy this file, and put in your own quotes before you decide anything.
currency: USD
years: 4  # Over which the purchase is written off, for the cost of a token.

node:  # Without its NICs, by the name of the topology or of what it extends.
  dgx-a100: 150,000
  dgx-h100: 250,000
  superpod-h100: 250,000
  dgx-h200: 300,000
  dgx-b200: 450,000
nic:
  100Gb/s: 600
  200Gb/s: 1,000
  400Gb/s: 1,500
  800Gb/s: 2,500
switch:  # By the speed of its ports, its fabric, or both.
  100Gb/s: 10,000
  200Gb/s: 20,000
  400Gb/s: 30,000
  roce 400Gb/s: 20,000
  800Gb/s: 60,000
cable:  # With the optics at both ends.
  100Gb/s: 300
  200Gb/s: 600
  400Gb/s: 1,000
  800Gb/s: 2,000
