# The defaults are the balanced network of 72 ranks in Kim, Dally, Scott and Abts (2008), with one link between every two
# groups.
name: dragonfly
description: Ranks on a dragonfly, a full mesh of groups that are each a full mesh of switches
extends: torus

parameters:
  groups: {default: 9, description: "At most switches_per_group x global_links + 1"}
  switches_per_group: {default: 4, description: Switches in each group}
  ranks_per_switch: {default: 2, description: Ranks on each switch}
  global_links: {default: 2, description: From each switch to other groups}
  local_speed: {default: $bandwidth, description: Of a link inside a group}
  local_latency: {default: $latency, description: Of a link inside a group}
  global_speed: {default: $local_speed, description: Of a link between groups}
  global_latency: {default: $local_latency, description: Of a link between groups}

fabric:
  shape: dragonfly
  groups: $groups
  switches_per_group: $switches_per_group
  ports_per_switch: $ranks_per_switch
  global_links: $global_links
  bandwidth: $bandwidth
  latency: $latency
  local: {bandwidth: $local_speed, latency: $local_latency}
  global: {bandwidth: $global_speed, latency: $global_latency}
