topology: [ Ring, Switch, FullyConnected ]
npus_count: [ 3, 2, 2 ]
bandwidth: [ 8.0, 2, 1 ]
latency: [ 50, 1000.0, 0 ]
