"""Decodes pprof's protocol buffer."""

import collections
from pathlib import Path

Frame = collections.namedtuple("Frame", "function file line binary")
Sample = collections.namedtuple("Sample", "values label frames")


def varint(data):
    value = 0
    for position, byte in enumerate(data):
        value |= (byte & 0x7f) << 7 * position
        if byte < 0x80:
            return value
    raise ValueError("a number is cut short")


def message(encoded):
    """The fields of a protocol buffer: lists of numbers or bytes, by field number."""
    fields = collections.defaultdict(list)
    data = iter(encoded)
    for key in data:
        number = varint(data)
        fields[key >> 3].append({0: lambda: number, 2: lambda: bytes(next(data) for _ in range(number))}[key & 7]())
    return fields


class Profile:
    def __init__(self, encoded):
        profile = message(encoded)
        strings = [each.decode() for each in profile[6]]
        assert strings[0] == ""
        binaries = {each[1][0]: strings[each[5][0]] for each in map(message, profile[3])}
        functions = {each[1][0]: (strings[each[2][0]], strings[each[4][0]]) for each in map(message, profile[5])}
        frames = {}
        for location in map(message, profile[4]):
            line = message(location[4][0])
            frames[location[1][0]] = Frame(*functions[line[1][0]], line[2][0], binaries.get(location[2][0]))
        self.columns = [(strings[each[1][0]], strings[each[2][0]]) for each in map(message, profile[1])]
        self.build_ids = [strings[each[6][0]] for each in map(message, profile[3])]
        self.duration = sum(profile[10])
        self.samples = [Sample(each[2], strings[message(each[3][0])[2][0]], [frames[at] for at in each[1]])
                        for each in map(message, profile[2])]

    def within(self, function):
        return [each for each in self.samples if any(function in frame.function for frame in each.frames)]

    def totals(self, function):
        return [sum(column) for column in zip(*(each.values for each in self.within(function)))]


def source_of(frame, file):
    """The frame's line of `file`. A compiler's cache may have recorded another folder."""
    assert Path(frame.file).name == Path(file).name, frame
    return Path(file).read_text().splitlines()[frame.line - 1]
