"""Run by GDB at a stop in collatz: steps a wave over the instruction that shows odd numbers."""

import gdb


def lanes(name):
    register = gdb.parse_and_eval(f"${name}")
    return [int(register[lane]) for lane in range(64)]


frame = gdb.selected_frame()
code = frame.architecture().disassemble(frame.pc(), count=200)
shows = next(
    it for it in code if it["asm"].startswith("v_xor") and "0x1000" in it["asm"]
)
register = shows["asm"].split()[1].rstrip(",")
gdb.execute("delete")
gdb.execute(f"tbreak *{shows['addr']}")
gdb.execute("continue")
print("seen", gdb.execute("thread", to_string=True).strip())
print("seen exec", int(gdb.parse_and_eval("$exec")))
print("seen before", lanes(register))
gdb.execute("stepi")
print("seen stepped", int(gdb.selected_frame().pc()) - shows["addr"])
print("seen after", lanes(register))
