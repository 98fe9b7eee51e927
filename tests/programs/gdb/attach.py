"""Run by GDB: attaches to the program while it hangs, looks, and lets it finish."""

import subprocess
from pathlib import Path

import gdb

command = [gdb.current_progspace().filename, "hang"]
program = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
program.stdout.readline()
gdb.execute(f"attach {program.pid}")
gdb.execute("info threads")
waves = [it for it in gdb.selected_inferior().threads() if it.ptid[1] == 1]
min(waves, key=lambda wave: wave.num).switch()
gdb.execute("backtrace")
gdb.execute("detach")
Path("output").write_bytes(program.communicate()[0])
