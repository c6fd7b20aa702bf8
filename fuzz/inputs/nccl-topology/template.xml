<system><cpu><pci busid="ffff:ff:01.0"><pci busid="0:1"/><pci busid="0:2" class="0x030200"/></pci></cpu></system>
