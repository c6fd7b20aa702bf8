# One of two offers that docs/buying.md compares: 256 B200s on RoCE, whose switches spread flows by a hash.
name: b200-roce
extends: dgx-b200
parameters: {nodes: 32, fabric: roce, oversubscription: "3:1", routing: ecmp}
