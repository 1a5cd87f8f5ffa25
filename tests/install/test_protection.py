"""What keeps a user's program from corrupting itself in silence."""
from installed import CC, CXX, SOURCE, USER, Case, attempt, run


class Tests(Case):
    def test_pkg_config_makes_a_large_frame_a_reported_overflow(self):
        self.assert_overflows(self.compile(self.install(), "weft", "large_frame.c"))

    def test_exceptions_move_with_their_fibers_in_a_plugin(self):
        host = self.compile(self.install(), "weft", "plugin_host.c")
        plugin = self.scratch / "plugin.so"
        header = ["-DWITH_HEADER", f"-I{SOURCE}/include"]
        for flags, places in [([], "first later"), (["-static-libstdc++"], "first later"), (header, "fiber"),
                              ([*header, "-static-libstdc++", "-Wl,--exclude-libs,ALL"], "first fiber")]:
            run(CXX, "-O2", "-shared", "-fPIC", USER / "plugin.cpp", *flags, "-o", plugin)
            for place in places.split():
                for procs in "14":
                    self.assertEqual(run(host, plugin, place, WEFT_PROCS=procs), "0 mistakes\n", (flags, place))

    def test_item_that_is_not_trivially_copyable_is_a_compile_error(self):
        def compiled(standard, text):
            return attempt(CXX, "-xc++", standard, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                           f"-I{SOURCE}/include", "-", stdin=f"#include <weft/weft.h>\n{text}").stdout

        uses = ["WEFT_CHAN_INIT(typed, 1)", "WEFT_SEND(0, typed, item)", "WEFT_CASE_RECV(typed, item)"]
        early = "struct job; typedef WEFT_CHAN(job) jobs; struct job {{ jobs replies; {} }};" \
                "void use(jobs typed, job *item) {{ (void)item; {}; }}"
        refused = ["#include <string>\nWEFT_CHAN(std::string) names;",
                   "struct job { ~job(); }; typedef WEFT_CHAN(std::pair<int, job>) jobs;",
                   "struct job { virtual void run(); }; typedef WEFT_CHAN(job) jobs;",
                   *(early.format("job(const job &);", use) for use in uses)]
        accepted = ["struct job { ~job(); }; typedef WEFT_CHAN(job *) jobs; typedef WEFT_CHAN(int[3]) triples;",
                    "template <class T> struct port { WEFT_CHAN(T) items; }; port<std::pair<int, char>> pairs;",
                    *(early.format("int id = 1;", use) for use in uses)]
        for standard in ("-std=c++11", "-std=c++20"):
            for text in refused:
                self.assertIn("must be trivially copyable", compiled(standard, text), text)
            for text in accepted:
                self.assertEqual(compiled(standard, text), "")

    def test_static_library_keeps_the_marking_for_branch_protection(self):
        merged = self.scratch / "merged.o"
        for library in self.install().glob("*.a"):
            run(CC, "-r", "-nostdlib", "-Wl,--whole-archive", library, "-o", merged)
            notes = run("readelf", "--notes", merged, LC_ALL="C")
            self.assertRegex(notes, "feature: (IBT|BTI, PAC)", library)
            if library.name == "libweft.a":
                self.assertNotRegex(notes, "SHSTK|GCS")
