"""A `dialect.serve` process, and a client of its API."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote

import requests


class AppServer:
    def __init__(self, process, root):
        self.process, self.root = process, root
        self.address = re.search(r"http://\S+", process.stdout.readline())[0]
        self.session = requests.Session()
        self.session.trust_env = False  # A proxy must not receive these requests.

    def send_request(self, method, path, **arguments):
        return self.session.request(method, f"{self.address}api/{path}", timeout=300, **arguments)

    def create_project(self, name, **fields):
        response = self.send_request("POST", "projects", json={"name": name, **fields})
        return ProjectClient(self, response.json()["name"])


class ProjectClient:
    def __init__(self, server, name):
        self.server, self.name, self.directory = server, name, server.root / name

    def send_request(self, method, path="", **arguments):
        return self.server.send_request(method, f"projects/{quote(self.name)}{path}", **arguments)

    def upload_file(self, name, content):
        return self.send_request("PUT", f"/files/data/{quote(name)}", data=content)

    def update_settings(self, dataset, **options):
        return self.send_request("PUT", "/settings", json={"dataset": dataset, "options": options})

    def start_job(self, command, **options):
        return self.send_request("POST", "/jobs", json={"command": command, "options": options})

    def iter_states(self, job_id):
        with self.send_request("GET", f"/jobs/{job_id}/events", stream=True) as response:
            for line in filter(None, response.iter_lines(chunk_size=None)):
                yield json.loads(line.removeprefix(b"data: "))

    def run_job(self, command, **options):
        return list(self.iter_states(self.start_job(command, **options).json()["id"]))[-1]

    def inspect_dataset(self, assign=False):
        self.send_request("POST", "/inspection", json={"assign": assign})
        return list(self.iter_states("inspection"))[-1]


@contextmanager
def run_app_server(root, *arguments):
    command = [sys.executable, "-m", "cldfbench", "--no-config", "dialect.serve", "--no-browser"]
    with subprocess.Popen(
        [*command, "--projects", root, *arguments], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield AppServer(process, root)
        finally:
            process.send_signal(signal.SIGINT)
