"""A private LAN of Linux network namespaces, with no way out. It lasts as long as its `cat` processes."""

import contextlib
import os
import shutil
import subprocess

import pytest


class Namespace:
    def __init__(self, stack, within=None):
        as_root = [] if within or os.geteuid() == 0 else ["--map-root-user"]
        command = [
            *(within.prefix if within else []),
            "unshare",
            *as_root,
            "--net",
            "sh",
            "-c",
            "echo; exec cat",
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        holder = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        if (complaint := holder.stdout.readline()) != "\n":
            pytest.skip(f"network namespaces cannot be made here: {complaint.strip()}")
        self.pid = holder.pid
        user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
        self.prefix = ["nsenter", f"--target={self.pid}", "--net", *user]

    def run(self, *commands):
        for command in commands:
            subprocess.run([*self.prefix, *command.split()], check=True, capture_output=True, text=True)


class Lan:
    """Host K has the address 10.77.0.K on eth0, and is plugged into the switch's port pK."""

    def __init__(self, stack):
        if missing := [tool for tool in ("unshare", "nsenter", "ip", "bridge") if not shutil.which(tool)]:
            pytest.skip(f"network namespaces need Linux with {', '.join(missing)}")
        self._stack, self.hosts = stack, {}
        self.switch = Namespace(stack)
        with or_skip():
            self.switch.run("ip link add br0 type bridge", "ip link set br0 up")

    def host(self, k, address="10.77.0.{k}/24", *, ipv6=True):
        """With no `address`, it has only IPv6's link-local one, fe80::K."""
        if k not in self.hosts:
            host = self.hosts[k] = Namespace(self._stack, self.switch)
            with or_skip():
                self.switch.run(f"ip link add p{k} type veth peer name eth0 netns {host.pid}")
            self.switch.run(f"ip link set p{k} master br0 up")
            with or_skip():
                # An IPv6 address of the system's own making would be unusable for its first seconds.
                host.run("ip link set eth0 addrgenmode none", "ip link set eth0 up", "ip link set lo up")
                if ipv6:
                    host.run(f"ip addr add fe80::{k}/64 dev eth0 nodad")
            if address:
                host.run(f"ip addr add {address.format(k=k)} dev eth0")
        return self.hosts[k]

    def move(self, k, to):
        self.hosts[k].run("ip addr flush dev eth0", f"ip addr add 10.77.0.{to}/24 dev eth0")


@contextlib.contextmanager
def or_skip():
    try:
        yield
    except subprocess.CalledProcessError as error:
        pytest.skip(f"this system cannot build the test's network: {error.stderr.strip()}")
