extends: gb200-nvl72
parameters: {nodes: 3, nics: 2}
rack: {nodes: 2, nvswitches: 2}
