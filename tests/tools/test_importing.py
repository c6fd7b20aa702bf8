"""Other tools' topology files, from the command line."""
import unittest

from program import ProgramTest


def dgx_matrix() -> str:
    """`nvidia-smi topo -m` on a DGX H100: a NIC beside each GPU, and one for storage on each CPU."""
    gpus = [(f"GPU{i}", i // 4, i) for i in range(8)]
    nics = [(f"NIC{i}", i // 5, [0, -1, 1, 2, 3, 4, -2, 5, 6, 7][i]) for i in range(10)]

    def cell(a: tuple[str, int, int], b: tuple[str, int, int]) -> str:
        if a == b:
            return " X "
        if a in gpus and b in gpus:
            return "NV18"
        return "PXB" if a[2] == b[2] else "NODE" if a[1] == b[1] else "SYS"

    devices = gpus + nics
    rows = [["", *(device[0] for device in devices), "CPU Affinity"]]
    rows += [[a[0], *(cell(a, b) for b in devices), ["0-55", "56-111"][a[1]] if a in gpus else ""] for a in devices]
    return "".join("\t".join(row) + "\n" for row in rows)


GRACE_DUMP = """<system version="1"><cpu numaid="0" arch="arm64">
<pci busid="0:1" class="0x030200" device="0x2941" link_speed="16.0 GT/s PCIe" link_width="1">
 <gpu dev="0" sm="100" rank="0" gdr="1"><c2c bw="44712" count="5"/></gpu></pci>
<pci busid="0:2" class="0x060400" link_speed="32.0 GT/s PCIe" link_width="16">
 <pci busid="0:3" class="0x020700" link_speed="32.0 GT/s PCIe" link_width="16">
  <nic><net name="mlx5_0" dev="0" speed="400000" port="1" gdr="1"/></nic></pci></pci>
</cpu></system>
"""


class Importing(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "dgx.txt").write_text(dgx_matrix())

    def test_a_dgx_h100_predicts_what_its_scenario_does(self) -> None:
        known = ["--set=gpu=h100", "--set=pcie_speed=63GB/s", "--set=socket_speed=22GB/s", "--set=cpu_vendor=intel",
                 "--set=nic_speed=400Gb/s", "--set=fabric=infiniband", "--set=nics=8"]
        for nodes in (1, 4):
            for collective in ("all-reduce", "all-gather", "all-to-all"):
                with self.subTest(nodes=nodes, collective=collective):
                    question = [f"--set=nodes={nodes}", f"--collective={collective}", "--size=1K,1M,1G"]
                    expected = self.answer("run", "dgx-h100", *question)["results"]
                    for got, wanted in zip(self.answer("run", "dgx.txt", *known, *question)["results"], expected):
                        self.assert_close(got["time_us"], wanted["time_us"])

    def test_a_grace_has_gpu_direct_to_a_nic_behind_a_switch(self) -> None:
        (self.folder / "grace.xml").write_text(GRACE_DUMP)
        job = ["run", "grace.xml", "--set=nodes=2", "--set=nodes_per_rack=1", "--size=1G", "--format=csv"]
        usual = self.call(*job).stdout
        self.assertEqual(usual, self.call(*job, "--env=NCCL_NET_GDR_LEVEL=SYS").stdout)
        self.assertNotEqual(usual, self.call(*job, "--env=NCCL_NET_GDR_LEVEL=LOC").stdout)

    def test_what_is_missing_is_shown_and_asked_for(self) -> None:
        self.assertIn("--set gpu=h100", self.output("topology", "dgx.txt"))
        self.assertEqual(self.answer("topology", "dgx.txt")["topology"]["missing"][0]["set"], "gpu=h100")
        self.assert_refused(["run", "dgx.txt", "--size=1M"], "--set gpu=h100")
        self.assertIn("stand-in: the GPU model", self.call("topology", "dgx.txt", "--format=yaml").stdout)

    def test_what_is_assumed_gets_a_warning(self) -> None:
        done = self.call("run", "dgx.txt", "--size=1M", "--set=gpu=h100")
        self.assertEqual(done.returncode, 0)
        self.assertIn("--set pcie_speed=", done.stderr)

    def test_a_fabric_from_a_pipe_takes_a_node_from_a_file(self) -> None:
        done = self.call("topology", "/dev/stdin", "--set=node=dgx.txt", "--format=csv",
                         input="SwitchName=s Nodes=n[1-3]\n")
        self.assertIn("stdin,24,3,30,1,", done.stdout)


if __name__ == "__main__":
    unittest.main()
