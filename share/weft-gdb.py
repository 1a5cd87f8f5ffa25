"""gdb commands for weft's fibers, in a live process or a core file. They need the library's debugging information.

    (gdb) source /usr/local/share/weft/weft-gdb.py
    (gdb) info fibers
    (gdb) fiber 7
    (gdb) fiber 7 backtrace full
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import gdb
from gdb.unwinder import Unwinder, register_unwinder  # type: ignore[attr-defined]

# As in src/sched/stack.h and weft__fiber_on().
GUARD_SIZE, COLOURS, COLOUR_STEP, CACHE_LINE = 64 << 10, 8, 128, 64

# As in src/os/switch_*.S: the registers in a saved frame, and its size in words.
SAVED_FRAMES = {
    "i386:x86-64": ({"r15": 1, "r14": 2, "r13": 3, "r12": 4, "rbx": 5, "rbp": 6, "rip": 7}, "rsp", 8),
    "aarch64": ({**{f"x{19 + word}": word for word in range(12)}, "pc": 11}, "sp", 22),
}


def number(value: Any) -> int:
    """Also for an _Atomic, and for a pointer."""
    return int(value.cast(gdb.lookup_type("unsigned long")))


def at(address: int, type_name: str) -> Any:
    return gdb.Value(address).cast(gdb.lookup_type(type_name).pointer()).dereference()


def all_slabs() -> Iterator[Any]:
    found = [each for each in gdb.lookup_static_symbols("stacks") if each.symtab.filename.endswith("sched/stack.c")]
    if not found:
        raise gdb.GdbError("weft is not loaded, or was built without -g")
    offset = int(at(0, "struct weft__slab")["in_all"].address)
    link = found[0].value()["all"]["first"]
    while link:
        yield at(int(link) - offset, "struct weft__slab")
        link = link["next"]


def all_fibers() -> Iterator[Any]:
    for slab in all_slabs():
        size, used = 1 << int(slab["order"]), int(slab["all"]) & ~int(slab["free"])
        for slot in (slot for slot in range(64) if used >> slot & 1):
            top = int(slab.address) + GUARD_SIZE + (slot + 1) * (GUARD_SIZE + size)
            address = top - slot % COLOURS * COLOUR_STEP - gdb.lookup_type("struct weft__fiber").sizeof
            fiber = at(address & -CACHE_LINE, "struct weft__fiber")
            if fiber["id"] and not fiber["finished"]:
                yield fiber


def state_of(fiber: Any) -> str:
    if number(fiber["on_cpu"]):
        return "on a thread"
    if not fiber["waiter"] or number(fiber["waiter"]["claimed"]):
        return "ready to run"
    purpose = fiber["waiter"]["purpose"]
    words = str(purpose["reason"]).removeprefix("WEFT__").replace("_", " ").lower()
    return f"waits {words} ({int(purpose['object']):#x})" if purpose["object"] else f"waits {words}"


def function_at(address: int) -> str:
    named = re.search(r"<(.*?)(\+\d+)?>$", gdb.Value(address).format_string(format="a"))
    return f"{named[1]}()" if named else "?"


def describe(fiber: Any) -> str:
    name = " " + fiber["name"].address.cast(gdb.lookup_type("char").pointer()).format_string(address=False)
    task = f"task {function_at(int(fiber['function']))}" if fiber["runs_users_task"] else "the library's own"
    return (f"fiber {int(fiber['id'])}{name if fiber['name'][0] else ''}: {state_of(fiber)}; {task}, "
            f"started in {function_at(int(fiber['task']['site']) - 1)}")


def frames() -> Iterator[Any]:
    frame: Any = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


class FrameId:
    def __init__(self, sp: Any, pc: Any) -> None:
        self.sp, self.pc = sp, pc


class Graft(Unwinder):  # type: ignore[misc]
    """Makes a parked fiber the caller of the thread's innermost frame. A core file's registers cannot be set."""

    def __init__(self) -> None:
        super().__init__("weft")
        self.saved_at = 0

    def __call__(self, pending: Any) -> Any:
        if not self.saved_at or (int(pending.read_register("sp")), int(pending.read_register("pc"))) != self.onto:
            return None
        words, sp, size = SAVED_FRAMES[pending.architecture().name()]
        info = pending.create_unwind_info(FrameId(gdb.Value(self.saved_at), pending.read_register("pc")))
        values = {name: int(at(self.saved_at + 8 * word, "unsigned long")) for name, word in words.items()}
        values["pc" if "pc" in values else "rip"] &= (1 << 48) - 1  # arm64 signs it in the high bits
        for name, value in {**values, sp: self.saved_at + 8 * size}.items():
            info.add_saved_register(name, gdb.Value(value).cast(gdb.lookup_type("unsigned long")))
        return info

    @contextlib.contextmanager
    def of(self, fiber: Any) -> Iterator[None]:
        frame = gdb.newest_frame()
        self.onto = int(frame.read_register("sp")), int(frame.read_register("pc"))
        self.saved_at = int(fiber["coroutine"]["sp"])
        gdb.invalidate_cached_frames()
        try:
            yield
        finally:
            self.saved_at = 0
            gdb.invalidate_cached_frames()


def select_thread_of(fiber: Any) -> None:
    stack = range(int(fiber["stack"]["low"]), int(fiber.address))
    for thread in gdb.selected_inferior().threads():
        thread.switch()
        if any(int(frame.read_register("sp")) in stack for frame in frames()):
            return
    raise gdb.GdbError("that fiber is in the middle of a switch")


class InfoFibers(gdb.Command):
    """List weft's fibers: what each waits for, its task, and where that was started."""

    def invoke(self, _argument: str, _from_terminal: bool) -> None:
        for fiber in sorted(all_fibers(), key=lambda each: int(each["id"])):
            print(describe(fiber))


class Fiber(gdb.Command):
    """Print a fiber's backtrace, or run a command on its stack.
Usage: fiber ID [COMMAND]
For example: fiber 7 frame apply level 4 info locals"""

    def invoke(self, argument: str, _from_terminal: bool) -> None:
        wanted, _, command = argument.strip().partition(" ")
        fiber = next((each for each in all_fibers() if str(int(each["id"])) == wanted), None)
        if fiber is None:
            raise gdb.GdbError("usage: fiber ID [COMMAND], with an ID from 'info fibers'")
        print(describe(fiber))
        with contextlib.ExitStack() as undo:
            undo.callback(gdb.selected_thread().switch)
            first = 0
            if number(fiber["on_cpu"]):
                select_thread_of(fiber)
            else:
                undo.enter_context(graft.of(fiber))
                # The frames up to the graft are the thread's own.
                first = 1 + next(frame.level() for frame in frames() if frame.type() != gdb.INLINE_FRAME)
            output = gdb.execute(command or "backtrace", to_string=True) or ""
            print(re.sub(rf"\A#0 .*?(?=^#{first} )", "", output, flags=re.DOTALL | re.MULTILINE), end="")


# That is weft_interrupt_signal(), unless the program has taken it.
gdb.execute("handle SIG61 nostop noprint pass", to_string=True)
graft = Graft()
register_unwinder(None, graft, replace=True)
InfoFibers("info fibers", gdb.COMMAND_STATUS)
Fiber("fiber", gdb.COMMAND_STACK)
