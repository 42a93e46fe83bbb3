"""Installing what the tests need on a Debian machine, where they run as root."""

import os
import shutil
import subprocess


def install_packages(*names: str) -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-y", "-qq", *names], check=False, env=quiet)
