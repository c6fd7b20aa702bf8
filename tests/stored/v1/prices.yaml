version: 1
currency: EUR
years: 5
node: {dgx-h100: 250k}
gpu: 100
nic: {400G: "1,500", any: 1000}
switch: 30 000
port: 50
cable: {200Gb/s: "600,50 €"}
