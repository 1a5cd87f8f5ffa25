"""Decodes the profile and the trace of recorded.c. Usage: test_formats.py COMMAND..."""

import collections
import decimal
import json
import subprocess
import sys
import unittest

COMMAND = sys.argv[1:]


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


class Formats(unittest.TestCase):
    def test_profile(self):
        profile = message(subprocess.check_output([*COMMAND, "profile"]))
        strings = [each.decode() for each in profile[6]]
        functions = {each[1][0]: strings[each[2][0]] for each in map(message, profile[5])}
        locations = {each[1][0]: functions[message(each[4][0])[1][0]] for each in map(message, profile[4])}
        self.assertEqual(strings[0], "")
        self.assertEqual([(strings[each[1][0]], strings[each[2][0]]) for each in map(message, profile[1])],
                         [("fiber", "count")])

        samples = [(sample[2], strings[message(sample[3][0])[2][0]], [locations[each] for each in sample[1]])
                   for sample in map(message, profile[2])]
        self.assertEqual(len(samples), 2)
        self.assertEqual(samples[0], ([30], "waiting", ["weft_waitgroup_wait", "stand_in_line", "customer"]))
        self.assertEqual((samples[1][0], samples[1][2][-1]), ([1], "hog"))

    def test_trace(self):
        trace = json.loads(subprocess.check_output([*COMMAND, "trace"]).decode(), parse_float=decimal.Decimal)
        events = trace["traceEvents"]
        tracks = {each["tid"]: each["args"]["name"] for each in events if each["name"] == "thread_name"}
        self.assertEqual(tracks, {1: "processor 0", 2: "processor 1"})
        self.assertEqual(trace["otherData"]["dropped_turns"], 0)

        turns = sorted((each for each in events if each["ph"] == "X"), key=lambda each: (each["ts"], each["dur"]))
        free_from = dict.fromkeys(tracks, 0)
        for turn in turns:
            self.assertGreaterEqual(turn["ts"], free_from[turn["tid"]])
            self.assertGreaterEqual(turn["dur"], 0)
            free_from[turn["tid"]] = turn["ts"] + turn["dur"]

        names = collections.Counter(turn["name"] for turn in turns)
        self.assertGreaterEqual(names["juggler()"], 400)
        self.assertGreaterEqual(names['"quoted"\\\n\u00e9 and cut \ufffd\ufffd'], 100)
        self.assertEqual(len({turn["args"]["fiber"] for turn in turns if turn["name"] == "hog"}), 3)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
