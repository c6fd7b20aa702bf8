fabric: {shape: dragonfly, groups: 3, switches_per_group: 2, ports_per_switch: 1, global_links: 1,
         bandwidth: 1GB/s, latency: 0, local: {latency: 1us}}
