"""Schedule files: verify, export and --schedule."""
import json
import unittest
import xml.etree.ElementTree as xml
from typing import Any

from program import ROOT, TWO_LEAVES, ProgramTest, one_switch

SWAP = (ROOT / "examples" / "swap-all-gather.xml").read_text()
TWO_LEVEL = (ROOT / "examples" / "two-level-all-reduce.json").read_text()


def line_with(text: str, part: str) -> int:
    return text[:text.index(part)].count("\n") + 1


def step(kind: str, source: str = "i0", target: str = "i0", count: int = 1, after: tuple[int, int] = (-1, -1),
         publishes: int = 0) -> str:
    return (f'type="{kind}" srcbuf="{source[0]}" srcoff="{source[1:]}" dstbuf="{target[0]}" dstoff="{target[1:]}" '
            f'cnt="{count}" depid="{after[0]}" deps="{after[1]}" hasdep="{publishes}"')


def pair_all_reduce(*blocks: list[str], second: list[list[str]] | None = None) -> str:
    """Two ranks with one chunk, in place. Block 0 talks to the other rank, and its first step is on line 4."""
    lines = ['<algo name="pair" proto="LL" nchannels="1" nchunksperloop="1" ngpus="2" coll="allreduce" inplace="1">']
    for rank, own in enumerate([list(blocks), second or list(blocks)]):
        lines.append(f'<gpu id="{rank}" i_chunks="1" o_chunks="0" s_chunks="1">')
        for number, steps in enumerate(own):
            peer = 1 - rank if number == 0 else -1
            lines.append(f'<tb id="{number}" send="{peer}" recv="{peer}" chan="0">')
            lines += [f'<step s="{index}" {text}/>' for index, text in enumerate(steps)] + ["</tb>"]
        lines.append("</gpu>")
    return "\n".join(lines + ["</algo>"])


class ScheduleTest(ProgramTest):
    def saved(self, text: str) -> list[str]:
        (self.folder / "mine.txt").write_text(text)
        return ["--schedule", "mine.txt"]

    def verdict(self, text: str, ranks: int = 2) -> Any:
        done = self.call("verify", *one_switch(ranks), *self.saved(text), "--format=json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        result = json.loads(done.stdout)["results"][0]
        self.assertEqual(done.returncode, 0 if result["correct"] else 1)
        return result

    def assert_flaw(self, text: str, flaw: str, ranks: int = 2, **fields: Any) -> None:
        verdict = self.verdict(text, ranks)
        self.assertEqual({key: verdict.get(key) for key in ["flaw", *fields]}, {"flaw": flaw, **fields})


class Msccl(ScheduleTest):
    def test_right_ways_to_sum(self) -> None:
        fused = pair_all_reduce([step("s"), step("r")], second=[[step("rrcs")]])
        via_scratch = pair_all_reduce([step("s"), step("r", target="s0", publishes=1)],
                                      [step("re", "s0", after=(0, 1))])
        published_later = via_scratch.replace('deps="1"', 'deps="0"')
        old = fused.replace(' ngpus="2" coll="allreduce" inplace="1"', "")
        for text in [fused, via_scratch, published_later, old]:
            self.assertEqual(self.verdict(text)["collective"], "all-reduce")

    def test_flaws(self) -> None:
        send, add, keep = step("s"), step("rrc"), step("r", target="s0", publishes=1)
        self.assert_flaw(pair_all_reduce([send, step("r")]), "lost contribution", step=1, chunk="i[0]")
        self.assert_flaw(pair_all_reduce([send, add], second=[[step("rrcs")]]), "doubled contribution",
                         rank=0, block=0, step=1, chunk="i[0]", line=5)
        self.assert_flaw(pair_all_reduce([step("s", "s0"), add]), "unready read", rank=0, step=0, chunk="s[0]", line=4)
        self.assert_flaw(pair_all_reduce([add, send]), "deadlock", step=0)
        self.assert_flaw(pair_all_reduce([send, add, add]), "deadlock", step=2)
        self.assert_flaw(pair_all_reduce([send, step("r", target="s0")], [step("re", "s0", after=(0, 1))]), "deadlock",
                         block=1)
        self.assert_flaw(pair_all_reduce([step("s", publishes=1), keep], [step("nop"), step("nop"), step("re", "s0")]),
                         "race", block=1, step=2, chunk="s[0]")
        self.assert_flaw(pair_all_reduce([step("s", count=2), add]), "invalid step")
        self.assert_flaw(pair_all_reduce([step("s", count=2), step("rrc", count=2)]), "invalid step", step=0)
        self.assert_flaw(SWAP, "wrong rank count", ranks=3)

    def test_out_of_place_needs_the_local_copy(self) -> None:
        self.assert_flaw(SWAP.replace('"cpy"', '"nop"'), "lost contribution", rank=0, chunk="o[0]")
        self.assertTrue(self.verdict(SWAP.replace('"cpy"', '"nop"').replace('inplace="0" outofplace="1"',
                                                                            'inplace="1"'))["correct"])

    def test_malformed(self) -> None:
        for old, new, *parts in [
            ('type="s"', 'type="send"', "mine.txt:5", "rrcs"),
            ('send="1"', 'send="0"', "mine.txt:4", "its own peer"),
            ('send="1"', 'send="-1"', "mine.txt:5", "send="),
            ('<tb id="1"', '<tb id="2"', "mine.txt:8", "gap"),
            ('dstoff="1"', 'dstoff="2"', "mine.txt:6", "o_chunks"),
            ('i_chunks="1"', 'i_chunks="2"', "mine.txt:3", "must be 1"),
            (' cnt="1"', "", "mine.txt:5", "cnt"),
            ("</algo>", "", "mine.txt:"),
        ]:
            self.assert_refused(["verify", *one_switch(2), *self.saved(SWAP.replace(old, new, 1))], *parts)

    def test_a_block_runs_its_steps_in_turn(self) -> None:
        one_way = 2 + 2**20 / 50e3
        swap = pair_all_reduce([step("s"), step("rrc")])
        there_and_back = pair_all_reduce([step("s"), step("r")], second=[[step("rrcs")]])
        self.assert_close(self.time_us("run", *one_switch(2), *self.saved(swap), "--size=1M"), one_way)
        self.assert_close(self.time_us("run", *one_switch(2), *self.saved(there_and_back), "--size=1M"), 2 * one_way)

    def test_the_protocol_is_the_files(self) -> None:
        words = ["run", "dgx-h100", "--ranks=0,1", "--size=1G", *self.saved(pair_all_reduce([step("s"), step("rrc")]))]
        self.assertEqual(self.answer(*words)["results"][0]["protocol"], "LL")


class OurJson(ScheduleTest):
    def test_time(self) -> None:
        self.assert_close(self.time_us("run", *one_switch(4), *self.saved(TWO_LEVEL), "--size=1M"),
                          3 * (2 + 2**19 / 50e3))

    def test_flaws(self) -> None:
        self.assert_flaw(TWO_LEVEL.replace('"step": 1, "from": 0', '"step": 2, "from": 0'), "doubled contribution", 4,
                         rank=2, step=2, chunk="output slot 0", line=15)
        self.assert_flaw(TWO_LEVEL.replace('"slots": "0"}', '"slots": "scratch 0"}', 1), "unready read", 4, line=20)

    def test_every_lost_contribution_is_named(self) -> None:
        for ranks, lost in [(2, "rank 1's contribution"), (4, "rank 1's, rank 2's and rank 3's contributions"),
                            (9, "rank 1's, rank 2's, rank 3's and 5 others' contributions")]:
            idle = {"format": "collsim-schedule", "version": 1, "collective": "reduce", "ranks": ranks,
                    "parts": [{"slots": 1, "transfers": []}]}
            self.assert_flaw(json.dumps(idle), "lost contribution", ranks,
                             cause=f"output slot 0 ends up without {lost}")

    def test_malformed(self) -> None:
        for old, new, *parts in [
            ('"version": 1', '"version": 2', "version"),
            ('"all-reduce"', '"all-sum"', "mine.txt:5", "all-gather"),
            ('"to": 3', '"to": 4', "mine.txt:13", "no rank 4"),
            ('"action"', '"acton"', "mine.txt:10", "action"),
            ('"slots": "1"', '"slots": "1", "into": "0-1"', "mine.txt:11", "equally many"),
            ('"reduce"},', '"reduce"}', "mine.txt:11", "not valid JSON"),
        ]:
            self.assert_refused(["verify", TWO_LEAVES, *self.saved(TWO_LEVEL.replace(old, new, 1))], *parts)


class Commands(ScheduleTest):
    def test_a_wrong_schedule_is_not_timed(self) -> None:
        for command in ["run", "compare", "explain"]:
            done = self.call(command, *one_switch(2), *self.saved(pair_all_reduce([step("rrc"), step("s")])))
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn("deadlock at rank", done.stderr)

    def test_compare_and_explain(self) -> None:
        words = [TWO_LEAVES, *self.saved(TWO_LEVEL), "--size=1M"]
        results = self.answer("compare", *words, "--algorithm=ring")["results"]
        self.assertEqual([result["algorithm"] for result in results], ["mine.txt", "ring"])
        self.assert_close(self.time_us("explain", *words), results[0]["time_us"])
        self.assert_refused(["run", *words, "--algorithm=ring"], "in place of")
        self.assert_refused(["run", *words, "--collective=reduce"], "all-reduce")

    def test_export_for_msccl(self) -> None:
        self.output("export", *one_switch(4), "--algorithm=ring", "-b1M", "-e8M", "--output=ring.xml")
        header = xml.parse(self.folder / "ring.xml").getroot().attrib
        self.assertEqual([int(header[key]) for key in ["nchunksperloop", "minBytes", "maxBytes"]],
                         [4, 2**20, 2**23 + 1])
        self.assert_close(self.time_us("run", *one_switch(4), "--schedule=ring.xml", "--size=4M"),
                          6 * (2 + 2**20 / 50e3))
        self.assertIn("meant for sizes", self.call("run", *one_switch(4), "--schedule=ring.xml", "--size=1K").stderr)

    def test_export_of_ones_own_schedule(self) -> None:
        own = [*one_switch(4), *self.saved(TWO_LEVEL.replace('"all-reduce"', '"AllReduce"'))]
        for name in ["own.xml", "own.json"]:
            self.output("export", *own, "--output", name)
            self.assert_close(self.time_us("run", *one_switch(4), "--schedule", name, "--size=1M"),
                              3 * (2 + 2**19 / 50e3))
        self.assert_refused(["export", *one_switch(4), "--schedule=own.xml"], "only our JSON")
        self.assert_refused(["export", *own, "--algorithm=ring"], "in place of")
        self.assertEqual(self.call("export", *one_switch(3), "--schedule=own.json").returncode, 1)

    def test_export_keeps_a_pipeline_or_says_that_it_does_not(self) -> None:
        for key in ["chunks", "stages"]:
            own = [*one_switch(4), *self.saved(TWO_LEVEL.replace('"ranks": 4', f'"ranks": 4, "{key}": 3'))]
            self.assertEqual(json.loads(self.output("export", *own))[key], 3)
            self.assertIn("pipelining is left to the runtime", self.call("export", *own, "--format=xml").stderr)

    def test_compare_takes_several(self) -> None:
        self.output("export", *one_switch(4), "--algorithm=ring", "--output=ring.json")
        words = ["compare", *one_switch(4), *self.saved(TWO_LEVEL), "--size=1M", "--algorithm=direct"]
        results = self.answer(*words, "--schedule=ring.json")["results"]
        self.assertEqual([result["algorithm"] for result in results], ["mine.txt", "ring.json", "direct"])
        self.assert_close(results[0]["time_us"], 3 * (2 + 2**19 / 50e3))
        self.assert_close(results[1]["time_us"], 6 * (2 + 2**18 / 50e3))
        self.assertIn("ring.json", self.output(*words, "--schedule=ring.json", "--format=html"))

        self.output("export", *one_switch(4), "--collective=all-gather", "--output=other.json")
        self.assert_refused([*words, "--schedule=other.json"], "other.json has another collective")
        self.assert_refused([*words, "--schedule=./mine.txt"], "two files are called")
        (self.folder / "wrong.json").write_text(TWO_LEVEL.replace('"reduce"}', '"copy"}'))
        self.assertEqual(self.call(*words, "--schedule=wrong.json").returncode, 1)

    def test_a_range_of_sizes_that_runs_backwards_is_refused(self) -> None:
        text = json.dumps({**json.loads(TWO_LEVEL), "min_size": "2M", "max_size": "1M"})
        self.assert_refused(["verify", TWO_LEAVES, *self.saved(text)], "mine.txt:1:", "min_size is above max_size")

    def test_relayed_sends_are_named(self) -> None:
        words = ["full-mesh", "--set=ranks=4", "--cut=0:1", *self.saved(TWO_LEVEL)]
        there, back = (line_with(TWO_LEVEL, f'"from": {rank}, "to": {1 - rank}') for rank in (0, 1))
        note = f"no path for its sends from 0 to 1 (line {there}), from 1 to 0 (line {back});"
        self.assertIn(note, self.output("verify", *words))
        for command in ["run", "compare"]:
            self.assertEqual(self.call(command, *words, "--size=1K").stderr.count(note), 1)

    def test_relayed_sends_of_msccl_have_their_lines(self) -> None:
        text = self.output("export", *one_switch(3), "--collective=all-gather", "--algorithm=direct", "--format=xml")
        first_step = line_with(text, 'send="1"') + 1  # Of rank 0's block that sends to rank 1.
        verdict = self.output("verify", "full-mesh", "--set=ranks=3", "--cut=0:1", *self.saved(text))
        self.assertIn(f"from 0 to 1 (line {first_step}),", verdict)

    def test_what_cannot_be_exported(self) -> None:
        self.assert_refused(["export", "dgx-h100", "--algorithm=nvls", "--format=xml"], "nvls", "switches")
        self.assert_refused(["export", "dgx-h100", "--collective=barrier", "--format=xml"], "no barrier")
        self.assert_refused(["export", *one_switch(128), "--collective=all-gather", "--algorithm=direct",
                             "--format=xml"], "254 thread blocks", "216")


if __name__ == "__main__":
    unittest.main()
