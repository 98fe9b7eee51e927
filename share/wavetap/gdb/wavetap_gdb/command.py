"""The command, its breakpoints, and the events of GDB that it follows."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

import gdb  # type: ignore[import-not-found, import-untyped, unused-ignore]

from . import TraceError, arguments, code_object, dbgapi, frames, launches
from .listing import Listing
from .recorder import Recorder, Wave
from .symbol import Fit, Function

FAULTS = {
    "SIGSEGV": "memory violation",
    "SIGBUS": "address error",
    "SIGILL": "illegal instruction",
    "SIGABRT": "abort",
    "SIGFPE": "arithmetic exception",
}


def _say(message: object) -> None:
    gdb.write(f"amdgpu_trace: {message}\n", gdb.STDERR)


@functools.cache
def _is_rocgdb() -> bool:
    """AMD's fork unwinds waves and holds new ones by itself."""
    try:
        gdb.execute("help info dispatches", to_string=True)
    except gdb.error:
        return False
    return True


def _selected_wave() -> Wave | None:
    thread = gdb.selected_thread()
    if thread is None or not dbgapi.is_wave(thread.ptid):
        return None
    return dbgapi.wave(thread.ptid[2])


def _read_register(lane: int, name: str) -> int | None:
    try:
        register = gdb.newest_frame().read_register(name)
        if register.type.code == gdb.TYPE_CODE_ARRAY:
            register = register[lane]
        return int(register) % (1 << 8 * int(register.type.sizeof))
    except (ValueError, gdb.error):
        return None


def _source_of(address: int) -> str | None:
    place = gdb.find_pc_line(address)
    return (
        f"{place.symtab.fullname()}:{place.line}"
        if place.symtab and place.line
        else None
    )


def _demangle(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol
    try:
        return str(gdb.execute(f"demangle -l c++ -- {symbol}", to_string=True)).strip()
    except gdb.error:
        return symbol


def _in_gpu_architecture(descriptor: str, action: Callable[[], object]) -> None:
    """Runs `action` with the GPU as Python's current architecture.

    A breakpoint at an address takes its instruction from that architecture, so it would
    otherwise put the host's into GPU code. Python can't choose one, but GDB switches to
    a value's while it seeks a printer for it.
    """
    outcomes: list[BaseException | None] = []

    def seek_printer(_value: object) -> None:
        if not outcomes:
            outcomes.append(None)
            try:
                action()
            except (TraceError, gdb.error) as error:
                outcomes[0] = error

    printers = gdb.current_progspace().pretty_printers
    printers.insert(0, seek_printer)
    try:
        gdb.parse_and_eval(f"&'{descriptor}'").format_string(raw=False)
    finally:
        printers.remove(seek_printer)
    if outcomes != [None]:
        raise TraceError(f"cannot set breakpoints in GPU code: {outcomes}")


class Stop(gdb.Breakpoint):  # type: ignore[misc]
    def __init__(self, trace: Trace, listing: Listing, address: int) -> None:
        super().__init__(f"*{address:#x}", internal=True)
        self.trace, self.listing, self.address = trace, listing, address

    def stop(self) -> bool:
        if not _is_rocgdb():
            launches.hold(gdb.selected_thread())
        return not self.trace.arrive(self)


class Trace:
    """One use of the command. It lasts until the program ends."""

    def __init__(self, request: arguments.Request, path: str) -> None:
        self.inferior = gdb.selected_inferior()
        self._request = request
        self._recorder = Recorder(path, request.lane, _source_of)
        self._fit = Fit.NONE
        self._has_failed = False
        self._stops: dict[dbgapi.CodeObject, list[Stop]] = {}

    def begin(self) -> None:
        """Takes in the code that is loaded already, and the wave that is selected."""
        for loaded in dbgapi.code_objects(self.inferior.pid):
            if (image := self._image(loaded)) and image.kernel_descriptors:
                _in_gpu_architecture(image.kernel_descriptors[0], self.follow_loads)
                break
        if _selected_wave() and gdb.selected_thread().is_stopped():
            for stops in self._stops.values():
                for stop in stops:
                    if stop.address == gdb.newest_frame().pc():
                        self.arrive(stop)

    def follow_loads(self) -> None:
        """The GPU must be Python's current architecture."""
        for loaded in dbgapi.code_objects(self.inferior.pid):
            if loaded not in self._stops:
                self._stops[loaded] = []
                try:
                    self._take_in(loaded)
                except (TraceError, OSError) as error:
                    _say(f"{loaded.uri} is not traced: {error}")

    def follow_unloads(self) -> None:
        for gone in self._stops.keys() - set(dbgapi.code_objects(self.inferior.pid)):
            self._delete(self._stops.pop(gone))

    def _image(self, loaded: dbgapi.CodeObject) -> code_object.Image | None:
        try:
            return code_object.load(loaded.uri, self._read_memory)
        except TraceError as error:
            _say(error)
            return None

    def _take_in(self, loaded: dbgapi.CodeObject) -> None:
        if not (image := self._image(loaded)):
            return
        functions = [Function(it, _demangle(it), span) for it, span in image.functions]
        fit, labels = self._request.symbol.choose(functions, loaded.load_address)
        if fit < self._fit:
            return
        if fit > self._fit:
            self._fit = fit
            self._delete_all()
            if not self._recorder.start_over():
                _say("the trace begins with functions that matched first")
        for span, label in labels.items():
            start = loaded.load_address + span.start
            code = self._read_memory(start, len(span))
            instructions = list(dbgapi.disassemble(image.machine, start, code))
            listing = Listing(label, instructions, self._request.offsets)
            self._stops[loaded] += (Stop(self, listing, at) for at in listing.stops())

    def _read_memory(self, address: int, size: int) -> bytes:
        try:
            return bytes(self.inferior.read_memory(address, size))
        except gdb.error as error:
            raise OSError(str(error)) from None

    def arrive(self, stop: Stop) -> bool:
        """Says whether the program should go on: not when the trace fails."""
        read = functools.partial(_read_register, self._request.lane)
        return self._record(
            lambda wave: self._recorder.arrive(wave, stop.listing, stop.address, read)
        )

    def fault(self, what: str) -> None:
        self._record(lambda wave: self._recorder.fault(wave, what))

    def _record(self, action: Callable[[Wave], None]) -> bool:
        wave = _selected_wave()
        if wave and self._request.admits(wave.name) and not self._has_failed:
            try:
                action(wave)
            except TraceError as error:
                _say(f"{error}; the trace ends here")
                self._has_failed = True
                # GDB forbids deleting a breakpoint while it handles one.
                gdb.post_event(self._delete_all)
                return False
        return True

    def why_empty(self) -> str | None:
        symbol = self._request.symbol.text
        if self._fit == Fit.NONE:
            return f"no GPU function that the program loaded matches `{symbol}`"
        if self._recorder.size or self._has_failed:
            return None
        return (
            f"the trace is empty: lane {self._request.lane} of the selected waves "
            f"ran no instruction of `{symbol}` from MIN to MAX"
        )

    def end(self) -> None:
        self._delete_all()
        self._recorder.close()

    def _delete_all(self) -> None:
        for stops in self._stops.values():
            self._delete(stops)

    @staticmethod
    def _delete(stops: list[Stop]) -> None:
        while stops:
            if (stop := stops.pop()).is_valid():
                stop.delete()


class Command(gdb.Command):  # type: ignore[misc]
    __doc__ = f"""Log each instruction of a GPU function, as one lane sees it.
Usage: {arguments.USAGE}

SYMBOL is a function's name, mangled or not, or else a regular expression; or an
address after 0x. LANE is 0 to 63. FILE is overwritten. MIN and MAX are decimal byte
offsets in the function, and MAX 0 is its end. The options select waves.

The trace follows code that is loaded now or later, until the program ends. Several can
run at once, each with its own FILE."""

    def __init__(self) -> None:
        super().__init__("amdgpu_trace", gdb.COMMAND_RUNNING, gdb.COMPLETE_SYMBOL)
        self._traces: dict[str, Trace] = {}
        if not _is_rocgdb():
            frames.guard()
        gdb.events.new_objfile.connect(self._loaded)
        gdb.events.free_objfile.connect(self._unloaded)
        gdb.events.stop.connect(self._stopped)
        gdb.events.exited.connect(self._exited)

    def invoke(self, text: str, _from_tty: bool) -> None:
        self.dont_repeat()
        try:
            request = arguments.parse(gdb.string_to_argv(text))
            dbgapi.require()
            path = os.path.realpath(os.path.expanduser(request.file))
            if path in self._traces:
                self._traces.pop(path).end()
            self._traces[path] = Trace(request, path)
            self._traces[path].begin()
        except TraceError as error:
            raise gdb.GdbError(f"amdgpu_trace: {error}") from None

    def _current(self) -> list[Trace]:
        inferior = gdb.selected_inferior()
        return [trace for trace in self._traces.values() if trace.inferior == inferior]

    def _loaded(self, event: Any) -> None:
        # A code object's name is a URI. GDB has made its architecture the current one.
        if "://" in event.new_objfile.username:
            for trace in self._current():
                trace.follow_loads()

    def _unloaded(self, _event: object) -> None:
        for trace in self._current():
            trace.follow_unloads()

    def _stopped(self, event: object) -> None:
        if what := FAULTS.get(getattr(event, "stop_signal", "")):
            for trace in self._current():
                trace.fault(what)

    def _exited(self, event: Any) -> None:
        for path, trace in list(self._traces.items()):
            if trace.inferior == event.inferior:
                if remark := trace.why_empty():
                    _say(remark)
                self._traces.pop(path).end()
