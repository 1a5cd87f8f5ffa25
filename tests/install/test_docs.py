"""What the docs show is there: their code compiles, their commands parse, and the names in their text exist."""
import re
import shlex
import unittest

from installed import BUILD, CC, CXX, HAS_CURL, HAS_PROGRAM, SOURCE, Case, attempt, run

# The API reference is made from the headers, and the changelog also names what is gone.
PAGES = {page: page.read_text() for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]
         if page.name not in ("api.md", "CHANGELOG.md")}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)

# The lines of a fragment that stand outside a function. Its other lines become the body of one that has a `ctx`.
FILE_SCOPE = re.compile(r"^(?:#include.*|static .*;.*|static .*\n\{\n(?:.*\n)*?\})$", re.M)
COMMON_HEADERS = ["stdio.h", "stdlib.h", "string.h", "sys/wait.h", "unistd.h", "weft/http.h", "weft/http_debug.h",
                  "weft/weft.h"]
# What each page's fragments leave to the reader.
GIVEN = {
    "cxx.md": """#include <weft/weft.hpp>
                 using namespace std::chrono_literals;
                 struct job {} done; void run(job &); std::unique_ptr<job> read_job(); bool has_result; weft_tls *tls;
                 extern weft::channel<job> jobs, results; extern weft::socket connection;""",
    "debugging.md": "weft_socket *listener; weft_http_exchange *exchange;",
    "fiber-rules.md": "int sqlite3_step(void *); void *commit; weft_task serve;",
    "http.md": "const char *json; weft_http_response *response;",
    "io.md": """#define socket the_socket
                bool is_public(const char *); weft_socket *socket, *listener; weft_chan *outgoing;
                struct { char *data; size_t size; } message; char buffer[1]; size_t count;""",
    "posix.md": "#include <hiredis/hiredis.h>\nredisContext *redis;",
    "processes.md": "const char *repository;",
    "simulator.md": "#define open still_open\nweft_task test_transfers, run_database, query; weft_ctx *open;",
    "tls.md": "const char *request; size_t size; weft_tls *tls;",
    "which-tool.md": """int connect_to_db(weft_ctx *, void **, void *), query(weft_ctx *, void *);
                        int load_user(weft_ctx *, const char *, void **, void *); const char *name;
                        void disconnect(void *, void *), free_user(void *, void *), greet(const void *);""",
    "work-queue.md": """struct reply { int status; weft_duration retry_after; } call_api(weft_ctx *, void *);
                        void finish(const weft_item *, int, void *); struct { char *tenant; } *orders; size_t count;""",
}
# The options of other programs that stand alone in the text.
FOREIGN_OPTIONS = {"--as-needed", "--source"}
# Patterns, examples of future names, and names that the code puts together.
UNWRITTEN_NAMES = {"tests/cli/jobs/format-N/", "weft_VERSION_ARCH", "WEFT_1", "weft_cpu_throttled_periods_total"}


def blocks(page, *languages):
    """The number of each block's first line, and its text."""
    text = PAGES[page]
    return [(text.count("\n", 0, each.start(2)) + 1, each[2]) for each in BLOCK.finditer(text) if each[1] in languages]


def inline_code(page):
    return re.findall(r"`([^`]+)`", BLOCK.sub("", PAGES[page]))


def source_files(page, language):
    """Each whole program of the page, and one file of all its fragments. The compiler names the page's own lines."""
    fragments = ""
    for line, code in blocks(page, language):
        place = f'\n#line {line} "{page}"\n'
        if re.search(r"^int main\(", code, re.M):
            yield place + code
            continue
        for part in FILE_SCOPE.finditer(code):
            above = code.count("\n", 0, part.start())
            fragments += f'\n#line {line + above} "{page}"\n{part[0]}\n'
        body = FILE_SCOPE.sub(lambda part: "\n" * part[0].count("\n"), code).replace("{ ... }", "{}")
        fragments += f"int line_{line}(weft_ctx *ctx) {{ {{{place}{body}}} return 0; }}\n"
    if fragments:
        yield "".join(f"#include <{name}>\n" for name in COMMON_HEADERS) + GIVEN.get(page.name, "") + "\n" + fragments


def weft_commands(script):
    """The arguments of each call of weft, up to a pipe or a redirection."""
    for call in re.findall(r"(?:^|[$|&] )(?:build/)?weft ([a-z]+(?: .*)?)$", script.replace("\\\n", " "), re.M):
        words = [*shlex.split(call, comments=True), "|"]
        yield words[:next(i for i, word in enumerate(words) if re.match(r"[|&<]|2?>", word))]


class Tests(Case):
    @unittest.skipUnless(HAS_CURL and HAS_PROGRAM, "needs the headers of all the libraries")
    def test_code_in_the_docs_compiles(self):
        flags = ["-fsyntax-only", "-Wall", "-Wno-unused", "-Werror", f"-I{SOURCE}/include",
                 *run("pkg-config", "--cflags", "libcurl", "libpq").split()]
        for language, *compiler in [("c", CC, "-std=gnu11"), ("cpp", CXX, "-std=c++17")]:
            texts = [text for page in PAGES for text in source_files(page, language)]
            files = [self.scratch / f"{number}.{language}" for number in range(len(texts))]
            for file, text in zip(files, texts):
                file.write_text(text)
            run(*compiler, *flags, *files)

    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_commands_in_the_docs_parse(self):
        """With --help, the program checks each option and its value, and then fetches nothing."""
        shown = [(page, words) for page in PAGES for _, script in blocks(page, "sh", "console")
                 for words in weft_commands(script)]
        self.assertGreater(len(shown), 20)
        for page, (command, *arguments) in shown:
            for name in re.findall(r"(?<![^ @])\w+\.\w+(?!\S)", " ".join(arguments)):
                (self.scratch / name).write_text("Name: value\n")
            result = attempt("env", "-C", self.scratch, BUILD / "weft", command, "--help", *arguments)
            self.assertEqual(result.returncode, 0, (page, command, arguments, result.stdout))

    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_options_in_the_docs_exist(self):
        commands = re.findall(r'\{COMMAND_\w+, "(\w+)"', (SOURCE / "cli/options/table.c").read_text())
        taken = {name: set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", run(BUILD / "weft", name, "--help"), re.M))
                 for name in commands}
        any_option = FOREIGN_OPTIONS.union(*taken.values())
        unknown = []
        for page in PAGES:
            for code in inline_code(page):
                call = re.match(r"weft ([a-z]+)\b", code)
                if call or code.startswith("--") and "benchmarks" not in page.name:  # those have tools of their own
                    known = taken[call[1]] if call else any_option
                    unknown += [(page.name, code) for option in re.findall(r"(?<!\S)--[a-z][a-z-]+", code)
                                if not {option, option.replace("--no-", "--")} & known]
        self.assertEqual(unknown, [])

    def test_names_in_the_docs_exist(self):
        name = re.compile(r"\b(?:weft|WEFT)_\w*[A-Za-z0-9]\b")
        files = [SOURCE / "CMakeLists.txt", SOURCE / ".ci/run",
                 *(file for folder in ("include", "src", "cli") for file in (SOURCE / folder).rglob("*.[chS]*"))]
        known = set(name.findall("".join(file.read_text() for file in files if file.is_file())))
        targets = set(re.findall(r"^([a-z-]+):", (SOURCE / "Makefile").read_text(), re.M))
        folders = "|".join(entry.name for entry in SOURCE.iterdir() if entry.is_dir() and "build" not in entry.name)
        for page in PAGES:
            code = "\n".join(inline_code(page) + [script for _, script in blocks(page, "sh")])
            unknown = set(name.findall(code)) - known
            unknown |= set(re.findall(r"^make ([a-z-]+)", code, re.M)) - targets
            unknown |= {path for path in re.findall(rf"^(?:{folders})/[\w./*-]*", code, re.M)
                        if not any(SOURCE.glob(path.rstrip("/")))}
            with self.subTest(page.name):
                self.assertEqual(unknown - UNWRITTEN_NAMES, set())
