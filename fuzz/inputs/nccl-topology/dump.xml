<system version="1">
<cpu numaid="1" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="106">
 <pci busid="0000:10:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
  <pci busid="0000:1A:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="0">
   <gpu dev="2" sm="80" rank="1"><nvlink target="0000:1b:00.0" count="4" tclass="0x030200"/></gpu></pci>
  <pci busid="0000:1b:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="8">
   <gpu dev="3" sm="80" rank="0"><nvlink target="0000:1a:00.0" count="4" tclass="0x030200"/></gpu></pci>
  <pci busid="0000:1c:00.0" class="0x020700" link_speed="16 GT/s" link_width="16">
   <nic><net name="mlx5_4" speed="200000" port="1" gdr="1"/></nic></pci>
 </pci>
 <nic><net name="docker0" speed="10000" port="0" gdr="0"/></nic>
</cpu>
<cpu numaid="0" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="106">
 <pci busid="0000:90:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="16">
  <gpu dev="5" sm="80" rank="2"/></pci>
 <nic><net name="docker0" speed="10000" port="0" gdr="0"/></nic>
</cpu>
</system>
