"""The docs' links; and the installed man page and completions, against the program's table of options."""
import re
import unittest

from installed import HAS_PROGRAM, SOURCE, USER, Case, needs, run

TABLE = (SOURCE / "cli/options/table.c").read_text()
COMMANDS = re.findall(r'\{COMMAND_\w+, "(\w+)"', TABLE)
# An option that no command takes exists only in stored jobs.
OPTIONS = {f"--{name}" for name, takers in re.findall(r'\{"([a-z-]+)", .* AT\(\S+\), ([^,]+),', TABLE) if takers != "0"}


@unittest.skipUnless(HAS_PROGRAM, "the program is not built")
class Tests(Case):
    def check_completion(self, offers):
        self.install()
        self.assertEqual({word for word in offers("") if word.isalpha()}, set(COMMANDS))
        offered = set().union(*(offers(f"{command} --") for command in COMMANDS))
        self.assertLessEqual(OPTIONS | {"--no-save", "--no-insecure"}, offered)
        self.assertLessEqual({word.replace("--no-", "--") for word in offered - OPTIONS}, OPTIONS)
        self.assertEqual(offers("fetch --ra"), {"--rate", "--rate-per-host"})
        self.assertEqual(offers("status --ra"), set())
        self.assertEqual(offers("export --format "), {"jsonl", "csv", "html"})

    def test_links_in_the_docs_resolve(self):
        for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
            for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), (page, path))
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], page)

    @needs("mandoc")
    def test_man_page(self):
        self.install()
        page = run("mandoc", "-Tascii", "-Wwarning", self.prefix / "share/man/man1/weft.1")
        text = re.sub(".\b", "", page)
        self.assertEqual(set(re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)", text, re.MULTILINE)) - {"--version"}, OPTIONS)
        for command in COMMANDS:
            self.assertIn(f"weft {command}", text.partition("OPTIONS")[0])
        self.assertRegex(text,
                         r"--per-host N\s+requests at once[^(]*\[8\]\s+\(fetch,\s+crawl,\s+work,\s+retry,\s+refresh\)")
        self.assertRegex(text, r"EXIT STATUS\s+0\s+all ok")

    def test_bash_completion(self):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _weft "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        self.check_completion(lambda typed: set(run(
            "bash", "-c", script, self.prefix / "share/bash-completion/completions/weft", self.prefix / "bin/weft",
            *typed.split(" ")).split()))

    @needs("zsh")
    def test_zsh_completion(self):
        self.check_completion(lambda typed: set(re.findall(r"<offer>(.*?)=?</offer>", run(
            "zsh", "-f", USER / "complete.zsh", self.prefix / "share/zsh/site-functions",
            f"{self.prefix}/bin/weft {typed}"))))
