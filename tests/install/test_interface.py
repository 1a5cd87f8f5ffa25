"""The headers, the exported symbols, and the checks that keep them from changing."""
import os
import re
import shutil
import unittest

from installed import CC, CXX, HAS_CURL, HAS_POSIX, SOURCE, Case, attempt, needs, run

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wcast-qual", "-Werror"]
LANGUAGES = [[CC, "-xc", "-std=c11"], [CXX, "-xc++", "-std=c++11"], [CXX, "-xc++", "-std=c++20"]]
HEADERS = [header for header in SOURCE.glob("include/weft/*.h") if HAS_CURL or header.name != "curl.h"]
ABI = SOURCE / "scripts/abi"
like_the_baseline = unittest.skipUnless(HAS_CURL and os.environ["BUILD_KIND"] in ("GNU RelWithDebInfo", "GNU Debug"),
                                        "needs both libraries, built by gcc with debugging information")
# weft-posix also defines these functions of libc's.
OVERRIDDEN = {*re.findall(r"\bDO\((\w+)\)", (SOURCE / "posix/next.h").read_text()), "sendfile64",
              *(f"__{name}_chk" for name in ("read", "recv", "recvfrom", "poll", "ppoll"))} if HAS_POSIX else set()


class Tests(Case):
    def test_exports_are_exactly_what_the_headers_declare(self):
        libraries = self.install()
        headers = "".join(header.read_text() for header in self.prefix.rglob("*.h"))
        declared = set(re.findall(r"^WEFT_API [^(]*\b(\w+)\(", headers, re.MULTILINE)) | OVERRIDDEN

        def symbols(pattern, *flags):
            listing = run("nm", "--extern-only", "--defined-only", *flags, *libraries.glob(pattern))
            return set(re.findall(r"^\w+ [^A] (?!DW\.ref\.)(\w+)", listing, re.MULTILINE))

        self.assertEqual(symbols("*.so", "--dynamic"), declared)
        self.assertEqual({name for name in symbols("*.a") if not name.startswith("weft__")}, declared)

    def test_core_needs_only_libc_and_no_executable_stack(self):
        description = run("readelf", "--wide", "--dynamic", "--segments", self.install() / "libweft.so", LC_ALL="C")
        needed = set(re.findall(r"NEEDED.*\[(\w+)", description))
        self.assertLessEqual(needed, {"libc", "libpthread", "librt", "ld"})
        self.assertRegex(description, r"GNU_STACK.* RW ")

    def test_each_header_stands_alone(self):
        for compiler in LANGUAGES:
            sources = [self.scratch / header.stem for header in HEADERS]
            for source in sources:
                source.write_text(f"#include <weft/{source.name}.h>\n")
            run(*compiler, *STRICT, "-fsyntax-only", f"-I{SOURCE}/include", *sources)

    def test_one_header_brings_the_error_codes_and_the_safe_errno(self):
        for header in HEADERS:
            if header.name != "base.h":
                source = f"#include <weft/{header.name}>\nerrno WEFT_ECLOSED"
                text = run(CC, "-E", "-P", f"-I{SOURCE}/include", "-", stdin=source)
                self.assertEqual(text.splitlines()[-1], "(*weft_errno_location()) (-4098)", header)

    def test_headers_define_only_prefixed_macros(self):
        macros = {name for header in HEADERS for name in re.findall(r"^# *define (\w+)", header.read_text(), re.M)}
        self.assertEqual({name for name in macros if not name.startswith("WEFT_")}, {"errno"})

    def test_common_idioms_compile(self):
        common = """#include <weft/weft.h>
                    weft_mutex mutex = {0};
                    weft_waitgroup wg = {0};
                    int fail(void) { weft_panic("no return"); }
                    struct job { int a, b; };"""
        in_c = f"""#include <stdnoreturn.h>
                   {common}
                   typedef WEFT_CHAN(struct job) jobs;
                   int add(jobs to) {{ return WEFT_SEND(NULL, to, &(struct job){{1, 2}}); }}"""
        in_cxx = f"""#include <utility>
                     {common}
                     typedef WEFT_CHAN(std::pair<int, int>) pairs;"""
        for compiler in LANGUAGES:
            run(*compiler, *STRICT, "-fsyntax-only", f"-I{SOURCE}/include", "-",
                stdin=in_c if "-xc" in compiler else in_cxx)

    def test_wrong_item_type_is_a_compile_error(self):
        uses = ["WEFT_SEND(0, typed, item)", "WEFT_RECV(0, typed, item)", "WEFT_TRY_SEND(typed, item)",
                "WEFT_TRY_RECV(typed, item)", "WEFT_CASE_SEND(typed, item)", "WEFT_CASE_RECV(typed, item)"]

        def compiles(compiler, use, item_type):
            source = f"""#include <weft/typed_chan.h>
                         typedef WEFT_CHAN(long) long_chan;
                         void use(long_chan typed, {item_type} item) {{ {use}; }}"""
            return attempt(*compiler, "-w", "-fsyntax-only", f"-I{SOURCE}/include", "-", stdin=source).returncode == 0

        for compiler in LANGUAGES:
            for use in uses:
                self.assertTrue(compiles(compiler, use, "long *"), (compiler, use))
                for wrong in ("int *", "void *", "double *", "long **", "long"):
                    self.assertFalse(compiles(compiler, use, wrong), (compiler, use, wrong))

    def test_sonames_and_symbols_have_versions(self):
        for library in self.install().glob("*.so"):
            self.assertIn(f"[{library.name}.1]", run("readelf", "--dynamic", library))
            listing = run("nm", "--dynamic", "--defined-only", library)
            for symbol in re.findall(r"^\w+ [^A] (.*)", listing, re.MULTILINE):
                if library.stem != "libweft-posix" or symbol not in OVERRIDDEN:
                    self.assertRegex(symbol, r"^weft_[a-z]\w*@@WEFT_1")

    def test_constants_match_the_baseline(self):
        macros = run(CC, "-E", "-dM", f"-I{SOURCE}/include", SOURCE / "include/weft/weft.h")
        constants = re.findall(r"^#define (WEFT_(?!API|VERSION_)\w+ \S.*)", macros, re.MULTILINE)
        self.assertCountEqual(constants, (SOURCE / "abi/constants.txt").read_text().splitlines())

    @needs("abidiff")
    @like_the_baseline
    def test_libraries_match_the_baseline(self):
        run(ABI, "check", *self.install().glob("*.so"))

    @needs("abidiff")
    @like_the_baseline
    def test_baseline_allows_only_additions_and_private_changes(self):
        def compare(file, old, new):
            for folder in ("include", "curl"):
                shutil.copytree(SOURCE / folder, self.scratch / folder, dirs_exist_ok=True)
            text = (SOURCE / file).read_text()
            self.assertIn(old, text)
            (self.scratch / file).write_text(text.replace(old, new))
            library = self.scratch / "libweft-curl.so"
            run(CC, "-g", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-I{self.scratch}/include", "-o", library,
                *self.scratch.glob("curl/*.c"), f"-Wl,-soname,{library.name}.1",
                f"-Wl,--version-script={SOURCE}/src/exports.map")
            return attempt(ABI, "check", library)

        header, source = "include/weft/curl.h", "curl/client.c"
        for change in [(source, "void weft_curl_free(", "void weft_curl_added(void) {} void weft_curl_free("),
                       (source, "struct weft_curl {", "struct weft_curl { long added;")]:
            result = compare(*change)
            self.assertEqual(result.returncode, 0, result.stdout)
        for change, complaint in [((header, "size_t connections;", "long added; size_t connections;"), "size changed"),
                                  ((header, "size_t connections;", "int connections;"), "connections"),
                                  ((source, "void weft_curl_free(", "void renamed("), "1 Removed function")]:
            result = compare(*change)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(complaint, result.stdout)

    def test_reference_refuses_a_function_without_a_comment(self):
        header = self.scratch / "new.h"
        header.write_text("/* New. */\n\n/** Old. */\nWEFT_API void weft_old(void);\n\nWEFT_API void weft_new(void);\n")
        result = attempt(SOURCE / "scripts/api-reference", header)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(re.findall(r"new\.h:(\d+)", result.stdout), ["6"])
