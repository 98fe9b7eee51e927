"""usage: logic.py CODE_OBJECT

What amdgpu_trace does without GDB. The code object is that of lanes/late.cl.
"""

import os
import resource
import sys
import unittest
from pathlib import Path
from urllib.parse import quote

from wavetap_gdb import TraceError, arguments, code_object
from wavetap_gdb.arguments import WaveName
from wavetap_gdb.instruction import Instruction
from wavetap_gdb.listing import Listing
from wavetap_gdb.recorder import Recorder, Wave
from wavetap_gdb.symbol import Fit, Function, Symbol, bare_name

CODE_OBJECT = Path(sys.argv.pop())
START = 0x7_0000_1000
ALL = (1 << 64) - 1
FIRST, SECOND = (Wave(n, 9, WaveName(3, (1, 0, 0), n)) for n in (0, 1))
HEADINGS = [f"# wave dispatch=3 group=1,0,0 wave={n}" for n in (0, 1)]


def listing(*texts, offsets=range(1 << 64)):
    code = [Instruction(START + 4 * n, 4, text) for n, text in enumerate(texts)]
    return Listing("f", code, offsets)


def stop_offsets(code):
    return [address - START for address in code.stops()]


class Arguments(unittest.TestCase):
    def test_bad_ones_name_their_cause_and_give_the_usage(self):
        for words, cause in [
            ("", "required: SYMBOL, LANE, FILE"),
            ("f 0", "required: FILE"),
            ("f 64 t", "LANE is a decimal number from 0 to 63, not `64`"),
            ("f -1 t", "LANE"),
            ("f 0x1 t", "LANE"),
            ("f 0 t x", "MIN"),
            ("f 0 t 8 4", "less than MIN"),
            ("f 0 t 0 0 0", "unrecognized"),
            ("0xg 0 t", "hexadecimal"),
            ("f 0 t --wave 16", "from 0 to 15"),
            ("f 0 t --group 1,2,3,4", "up to three"),
        ]:
            with self.assertRaisesRegex(TraceError, f"{cause}.*\nusage: amdgpu_trace"):
                arguments.parse(words.split())

    def test_both_offsets_are_included_and_max_0_is_the_end(self):
        self.assertEqual(
            arguments.parse(["f", "63", "t", "4", "8"]).offsets, range(4, 9)
        )
        self.assertIn(1 << 40, arguments.parse(["f", "63", "t", "4", "0"]).offsets)

    def test_options_select_waves(self):
        request = arguments.parse(["f", "0", "t", "--group", "1", "--wave", "0"])
        self.assertTrue(request.admits(FIRST.name))
        self.assertFalse(request.admits(SECOND.name))
        request = arguments.parse(["f", "0", "t", "--dispatch", "0"])
        self.assertFalse(request.admits(FIRST.name))


class Symbols(unittest.TestCase):
    FUNCTIONS = tuple(
        Function(
            symbol, signature or symbol, range(0xA00 + 0x100 * n, 0xB00 + 0x100 * n)
        )
        for n, (symbol, signature) in enumerate(
            [
                ("work", None),
                ("work2", None),
                ("add", None),
                ("_ZN1p4stepILi3EEEvPfi", "void p::step<3>(float*, int)"),
                ("_Z4fillPi", "fill(int*)"),
                ("_Z4fillPf", "fill(float*)"),
                ("__amd_rocclr_copyBuffer", None),
            ]
        )
    )

    def test_an_equal_name_wins_and_each_function_has_its_own_label(self):
        for text, fit, labels in [
            ("work", Fit.EXACT, ["work"]),
            ("work.kd", Fit.EXACT, ["work"]),
            ("wor", Fit.LOOSE, ["work", "work2"]),
            ("add", Fit.EXACT, ["add"]),
            ("0xadd", Fit.LOOSE, ["work"]),
            ("0x70000b00", Fit.EXACT, ["work2"]),
            ("_ZN1p4stepILi3EEEvPfi", Fit.EXACT, ["p::step<3>"]),
            ("p::step<3>", Fit.EXACT, ["p::step<3>"]),
            ("p::step<3>(float *,int)", Fit.EXACT, ["p::step<3>"]),
            ("fill", Fit.EXACT, ["fill(int*)", "fill(float*)"]),
            ("copy", Fit.NONE, []),
            ("rocclr_copy", Fit.LOOSE, ["__amd_rocclr_copyBuffer"]),
            ("operator[", Fit.NONE, []),
        ]:
            best, chosen = Symbol(text).choose(self.FUNCTIONS, 0x7000_0000)
            self.assertEqual((best, list(chosen.values())), (fit, labels), text)

    def test_a_name_is_a_signature_without_parameters_and_return_type(self):
        for before, name, after in [
            ("unsigned int ", "f<a<int, 2> >", "(void (*)(int))"),
            ("", "(anonymous namespace)::f", "(int)"),
            ("", "main::{lambda(int)#1}::operator()", "(int) const"),
            ("", "g(int)::local::f", "()"),
            ("bool ", "operator< <int>", "(a, a)"),
            ("", "a::operator unsigned int", "() const"),
        ]:
            self.assertEqual(bare_name(before + name + after), name)


class CodeObjects(unittest.TestCase):
    def test_symbols_come_from_a_part_of_a_file_or_from_memory(self):
        data = CODE_OBJECT.read_bytes()
        Path("a b").write_bytes(bytes(16) + data + bytes(5))
        memory = {(0x1000, len(data)): data}
        for uri in [
            f"file://{quote(str(CODE_OBJECT))}",
            f"file://{quote(os.path.abspath('a b'))}#offset=16&size={len(data)}",
            f"memory://1#offset=0x1000&size={len(data)}",
        ]:
            image = code_object.load(uri, lambda *place: memory[place])
            [(name, span)] = image.functions
            self.assertEqual((name, image.kernel_descriptors), ("stage", ["stage.kd"]))
            self.assertEqual(span.start % 256, 0)
            self.assertIn(len(span), range(16, 64))

    def test_a_broken_one_is_an_error_that_names_it(self):
        Path("cut").write_bytes(CODE_OBJECT.read_bytes()[:200])
        for uri in ["file://cut", "file://missing", "file://.", "memory://1", "other"]:
            with self.assertRaisesRegex(TraceError, f"code object {uri}: "):
                code_object.load(uri, None)


class Lines(unittest.TestCase):
    def record(self, code, stops, lane=0, source_of=lambda _: None):
        """Each stop is a wave, an offset and the registers."""
        self.recorder = Recorder("trace", lane, source_of)
        self.addCleanup(self.recorder.close)
        for wave, offset, registers in stops:
            self.assertIn(offset, stop_offsets(code))
            read = {"exec": ALL, **registers}.get
            self.recorder.arrive(wave, code, START + offset, read)
        return Path("trace").read_text().splitlines()

    def test_sources_are_from_before_and_results_from_after_in_each_wave(self):
        add = "v_add_co_u32_e32 v0, vcc, s0, v0"
        stops = [
            (FIRST, 0, {"v0": 0x14, "vcc": 1, "s0": 0x2000}),
            (SECOND, 0, {"v0": 0xA, "vcc": 1, "s0": 1}),
            (SECOND, 4, {"v0": 0xB, "vcc": 1 << 63}),
            (FIRST, 4, {"v0": 0x2014, "vcc": 0}),
        ]
        expected = [
            HEADINGS[1],
            f"f+0: {add}: v0=0xb, vcc=0x8000000000000000, s0=0x1, v0=0xa",
            "f+4: s_endpgm",
            HEADINGS[0],
            f"f+0: {add}: v0=0x2014, vcc=0x0, s0=0x2000, v0=0x14",
            "f+4: s_endpgm",
        ]
        self.assertEqual(self.record(listing(add, "s_endpgm"), stops), expected)

    def test_a_vector_instruction_is_logged_only_for_the_lanes_in_exec(self):
        lanes = (0, 31, 32, 63)
        for lane in lanes:
            for active in lanes:
                stops = [(FIRST, at, {"exec": 1 << active}) for at in (0, 4)]
                lines = self.record(listing("v_nop", "s_nop 0"), stops, lane)
                self.assertEqual("f+0: v_nop" in lines, lane == active)
                self.assertIn("f+4: s_nop 0", lines)

    def test_halves_are_cut_from_their_pair_and_comments_name_no_register(self):
        code = listing("s_cmp_eq_u32 vcc_hi, vcc_lo", "s_branch 5  # 0x1 <v2+8>")
        lines = self.record(
            code, [(FIRST, at, {"vcc": 0x1_0000_0002}) for at in (0, 4)]
        )
        compare = "f+0: s_cmp_eq_u32 vcc_hi, vcc_lo: vcc_hi=0x1, vcc_lo=0x2"
        self.assertEqual(lines[1:], [compare, "f+4: s_branch 5"])

    def test_a_call_shows_its_return_address_whatever_the_callee_does(self):
        call = "s_swappc_b64 s[30:31], s[4:5]"
        lines = self.record(listing(call), [(FIRST, 0, {"s4": 4, "s5": 5})])
        self.assertEqual(lines[1], f"f+0: {call}: s30=0x1004, s31=0x7, s4=0x4, s5=0x5")

    def test_the_last_instruction_of_a_part_has_its_result(self):
        texts = ("s_nop 0", "s_mov_b32 m0, 7", "s_nop 1", "s_nop 2")
        code = listing(*texts, offsets=range(4, 5))
        self.assertEqual(stop_offsets(code), [4, 8])
        lines = self.record(code, [(FIRST, 4, {"m0": 0}), (FIRST, 8, {"m0": 7})])
        self.assertEqual(lines[1:], ["f+4: s_mov_b32 m0, 7: m0=0x7"])

    def test_a_barrier_is_no_stop_and_is_logged_only_if_it_was_run(self):
        texts = ("s_cbranch_scc1 2", "s_nop 0", "s_barrier", "s_endpgm")
        code = listing(*texts, offsets=range(8, 9))
        self.assertEqual(stop_offsets(code), [0, 12])
        stops = [(FIRST, 0, {"status": 1}), (SECOND, 0, {"status": 2})]
        lines = self.record(code, [*stops, (FIRST, 12, {}), (SECOND, 12, {})])
        self.assertEqual(lines, [HEADINGS[1], "f+8: s_barrier"])

    def test_an_instruction_that_faults_has_only_its_sources(self):
        load = "global_load_dword v0, v1, off"
        self.record(listing(load, "s_endpgm"), [(FIRST, 0, {"v0": 5, "v1": 6})])
        self.recorder.fault(FIRST, "memory violation")
        lines = Path("trace").read_text().splitlines()
        self.assertEqual(
            lines[1:], [f"f+0: {load}: v1=0x6", "# fault memory violation"]
        )

    def test_changes_of_queue_and_source_line_are_noted(self):
        other = FIRST._replace(id=7, queue=4)
        stops = [(FIRST, 0, {}), (FIRST, 4, {}), (other, 0, {})]
        lines = self.record(
            listing("s_nop 0", "s_nop 1"), stops, 0, lambda _: "a.hip:7"
        )
        start = [HEADINGS[0], "# source a.hip:7", "f+0: s_nop 0"]
        self.assertEqual(lines, [*start, "f+4: s_nop 1", "# queue 2", *start])

    def test_a_full_disk_is_an_error_and_leaves_whole_lines(self):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (55, limits[1]))
        try:
            with self.assertRaises(TraceError) as caught:
                self.record(listing("s_nop 0"), [(FIRST, 0, {})] * 2)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertIn("cannot write trace: File too large", str(caught.exception))
        self.assertEqual(Path("trace").read_text(), f"{HEADINGS[0]}\nf+0: s_nop 0\n")


unittest.main(verbosity=0)
