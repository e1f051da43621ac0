"""Every link in the installed manual leads to a file, and to a heading if it names one."""
import os
import re
import subprocess
from pathlib import Path

from running import PROGRAM, CommandTest, main


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class InstalledManual(CommandTest):
    def test_no_link_is_dead(self) -> None:
        subprocess.run(["cmake", "--install", PROGRAM.parent, "--component", "main"], check=True,
                       env=os.environ | {"DESTDIR": str(self.folder)}, stdout=subprocess.DEVNULL)
        links = [(page, link) for page in self.folder.rglob("*.md")
                 for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))]
        self.assertGreater(len(links), 100)
        dead = []
        for page, link in links:
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.name}: {link}")
        self.assertEqual(dead, [])


main()
