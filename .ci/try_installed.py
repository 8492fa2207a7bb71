"""Outside the checkout, an installed stancetree must run the demo, fit a file and report on it.

python .ci/try_installed.py COMMAND...
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

command = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["STANCETREE_HOME"] = os.environ["STANCETREE_CACHE"] = folder
    demo = Path("studies", "demo")
    manifest = demo / "study" / "study.json"
    with subprocess.Popen(
        [*command, "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert b"highlight" in urlopen(f"{address}assets/tree.js").read()
            while not (manifest.exists() and json.loads(manifest.read_bytes())["ks"]):
                assert json.loads((demo / "job.json").read_bytes())["state"] != "failed"
                time.sleep(0.2)
        finally:
            server.terminate()
    question = json.loads(manifest.read_bytes())["settings"]["text"][0]
    options = (
        "--text",
        question,
        "--read",
        "meaning",
        "--k",
        "2-3",
        "--splits",
        "0",
        "--out",
        "mine",
    )
    subprocess.run([*command, "fit", next(demo.glob("upload/*.csv")), *options], check=True)
    for name in "report.html", "deck.pptx":
        subprocess.run([*command, "report", "mine", "--to", name], check=True)
    os.chdir(Path(folder).parent)
print("The installed stancetree works.")
