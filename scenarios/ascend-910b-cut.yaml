# Ranks 0 and 1 talk through the other NPUs of their node; they don't fall back to PCIe.
name: ascend-910b-cut
description: The Ascend 910B mesh with no link between ranks 0 and 1
extends: ascend-910b

cut: ["0:1"]
