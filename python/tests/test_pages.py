"""The manual's examples, and the notebook in a real kernel."""
import doctest
import re

import ways


def test_manual(root, need):
    need("sympy")
    page = re.sub("^```.*$", "", (root / "docs" / "python.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert not failed and tried >= page.count(">>> ")


def test_docstring():
    assert doctest.testmod(ways) == (0, 3)


def test_notebook(root, need, tmp_path):
    nbclient, nbformat = need("nbclient"), need("nbformat")
    notebook = nbformat.read(root / "python" / "tour.ipynb", as_version=4)
    further = ["size = 3", "%%ways count n=size + 1, mod=40\nboard 2 by n\npiece lion attacks wazir",
               "%%ways n=2\nsequence n of 0..1\nrequire sun(x) == 1",
               'ways._progress.QUIET_SECONDS = 0; ways.count("board 10 by 10; tile 1 by 2", method="sweep")']
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in further]
    *tour, _, counted, faulty, slow = notebook.cells
    faulty.metadata["tags"] = ["raises-exception"]
    messages = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, cell, index):
            messages.append(message["content"])
            return super().process_message(message, cell, index)

    Client(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in tour for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"execute_result"}
    assert {"image/svg+xml", "text/html", "text/latex", "text/markdown"} <= {key for out in outputs for key in out.data}
    assert outputs[0].data["text/plain"] == "12988816" and counted.outputs[0].data["text/plain"] == "1"
    assert faulty.outputs[0].traceback[0].startswith("InvalidError: <model>:3:9: ")
    assert any("<progress" in message.get("data", {}).get("text/html", "") for message in messages)
    assert slow.outputs[0].data == {"text/plain": ""}
