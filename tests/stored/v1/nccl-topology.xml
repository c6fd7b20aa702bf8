<system version="1">
  <cpu numaid="0" arch="x86_64" vendor="AuthenticAMD" familyid="175" modelid="0">
    <pci busid="0080:00:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
      <pci busid="0000:01:00.0" class="0x030200" link_speed="16.0 GT/s PCIe" link_width="16">
        <gpu dev="0" sm="80" rank="0" gdr="1">
          <nvlink target="0080:0c:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0d:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0e:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0f:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:10:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:11:00.0" count="2" tclass="0x068000" />
        </gpu>
      </pci>
      <pci busid="0080:01:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_0" dev="0" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
      <pci busid="0000:02:00.0" class="0x030200" link_speed="16.0 GT/s PCIe" link_width="16">
        <gpu dev="1" sm="80" rank="1" gdr="1">
          <nvlink target="0080:0c:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0d:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0e:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:0f:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:10:00.0" count="2" tclass="0x068000" />
          <nvlink target="0080:11:00.0" count="2" tclass="0x068000" />
        </gpu>
      </pci>
      <pci busid="0080:02:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_1" dev="1" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
    </pci>
    <pci busid="0080:03:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
      <pci busid="0080:04:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_2" dev="2" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
      <pci busid="0080:05:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_3" dev="3" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
    </pci>
  </cpu>
  <cpu numaid="1" arch="x86_64" vendor="AuthenticAMD" familyid="175" modelid="0">
    <pci busid="0080:06:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
      <pci busid="0080:07:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_4" dev="4" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
      <pci busid="0080:08:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_5" dev="5" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
    </pci>
    <pci busid="0080:09:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
      <pci busid="0080:0a:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_6" dev="6" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
      <pci busid="0080:0b:00.0" class="0x020700" link_speed="16.0 GT/s PCIe" link_width="16">
        <nic>
          <net name="mlx5_7" dev="7" speed="200000" port="1" gdr="1" />
        </nic>
      </pci>
    </pci>
  </cpu>
</system>
