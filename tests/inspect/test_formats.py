"""Decodes the profiles and the trace of recorded.c. Usage: test_formats.py COMMAND..."""

import collections
import decimal
import json
import subprocess
import sys
import unittest
from pathlib import Path

from pprof import Profile, source_of

COMMAND = sys.argv[1:]
SOURCE = Path(__file__).with_name("recorded.c")


class Formats(unittest.TestCase):
    def test_profile(self):
        profile = Profile(subprocess.check_output([*COMMAND, "profile"]))
        self.assertEqual(profile.columns, [("fiber", "count")])
        line, hog = profile.samples
        self.assertEqual((line.values, line.label, [frame.function for frame in line.frames]),
                         ([30], "waiting", ["weft_waitgroup_wait", "stand_in_line", "customer"]))
        self.assertEqual((hog.values, hog.frames[-1].function), ([1], "hog"))

        self.assertIn("weft_waitgroup_wait(NULL, &gate)", source_of(line.frames[1], SOURCE))
        self.assertIn("stand_in_line(4711)", source_of(line.frames[2], SOURCE))
        self.assertTrue(Path(line.frames[1].binary).samefile(COMMAND[-1]))
        self.assertIn("libweft.so", line.frames[0].binary)

    def test_waits(self):
        profile = Profile(subprocess.check_output([*COMMAND, "waits"]))
        self.assertEqual(profile.columns, [("waits", "count"), ("delay", "nanoseconds")])
        # These began before the start, and go on after the stop.
        self.assertEqual(profile.totals("stand_in_line"), [30, 30 * profile.duration])
        self.assertEqual({each.label for each in profile.within("stand_in_line")}, {"on a wait group"})
        # A sleep whose time is up before it begins is no wait.
        naps, napped = profile.totals("napper")
        self.assertIn(naps, range(1, 21))
        self.assertLessEqual(napped, profile.duration)
        self.assertLessEqual(profile.totals("fidget")[1], 200 * profile.duration)
        self.assertIn("for a task in weft_run()", {each.label for each in profile.samples})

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
