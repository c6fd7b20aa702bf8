"""A real Slurm of one node, on loopback, with its own munge key, configuration and folders."""
import contextlib
import ipaddress
import os
import pwd
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

PATH = os.environ.get("PATH", "") + ":/usr/sbin"

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=1
NodeName=only NodeHostname={host} NodeAddr={address} CPUs=4
PartitionName=all Nodes=only Default=YES
"""


def wait_until(is_so: Callable[[], object], what: str, seconds: float = 40) -> None:
    end = time.monotonic() + seconds
    while not is_so():
        if time.monotonic() > end:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.05)


def loopback_address() -> str | None:
    """Slurm listens either everywhere, or on the address of the host's name, which it looks up like this."""
    with contextlib.suppress(OSError):
        address = socket.getaddrinfo(socket.gethostname(), None, socket.AF_INET, flags=socket.AI_ADDRCONFIG)[0][4][0]
        if ipaddress.ip_address(address).is_loopback:
            return str(address)
    return None


def become_localhost() -> None:
    """Runs this script again with a host name and a network of its own, if it needs them and may have them."""
    if loopback_address() or "IN_OWN_NETWORK" in os.environ:
        return
    # AI_ADDRCONFIG finds nothing on a host whose only address is 127.0.0.1.
    setup = "hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo"
    as_user = [] if os.getuid() == 0 else ["--map-current-user", "--keep-caps"]
    unshare = ["unshare", "--uts", "--net", *as_user, "sh", "-c", f'{setup} && exec "$@"', "sh"]
    environment = dict(os.environ, PATH=PATH, IN_OWN_NETWORK="yes")
    if subprocess.run([*unshare, "true"], env=environment, stderr=subprocess.DEVNULL).returncode == 0:
        os.execvpe("unshare", [*unshare, sys.executable, *sys.argv], environment)


def free_ports(address: str) -> tuple[int, int]:
    with socket.create_server((address, 0)) as first, socket.create_server((address, 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


class Slurm:
    def __init__(self, home: Path, address: str) -> None:
        self.home = home
        self.ports = free_ports(address)
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "SINFO"))}
        self.environment.update(PATH=PATH, SLURM_CONF=str(home / "slurm.conf"))
        (home / "slurm.conf").write_text(CONFIGURATION.format(
            host=socket.gethostname().split(".")[0], address=address, controller_port=self.ports[0],
            node_port=self.ports[1], user=pwd.getpwuid(os.getuid()).pw_name, home=home))
        (home / "state").mkdir()
        (home / "spool").mkdir()

    def ask(self, *words: str, cwd: Path | None = None) -> str:
        return subprocess.run(words, env=self.environment, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True,
                              timeout=30).stdout.strip()

    def wait_for_empty_queue(self) -> None:
        wait_until(lambda: not self.ask("squeue", "--noheader"), "the queue to empty")

    def cancel_all(self) -> None:
        self.ask("scancel", "--partition=all")
        self.wait_for_empty_queue()

    def listening(self) -> list[str]:
        """The addresses of the sockets on its two ports."""
        lines = self.ask("ss", "--no-header", "--listening", "--tcp", "--numeric").splitlines()
        ends = [line.split()[3].rpartition(":") for line in lines]
        return [address for address, _, port in ends if int(port) in self.ports]

    @contextlib.contextmanager
    def daemon(self, *words: str) -> Iterator[None]:
        """It ends with this process, even if that is killed."""
        with open(self.home / f"{words[0]}.out", "w") as log, subprocess.Popen(
                ["setpriv", "--pdeathsig=KILL", *words], env=self.environment, cwd=self.home, stdout=log,
                stderr=log) as process:
            try:
                yield
            finally:
                process.kill()


@contextlib.contextmanager
def one_node_slurm(address: str) -> Iterator[Slurm]:
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp")))
        home.chmod(0o711)  # munged wants its socket within everyone's reach.
        slurm = Slurm(home, address)
        slurm.ask("mungekey", f"--keyfile={home}/munge.key")
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
        try:
            stack.enter_context(slurm.daemon("munged", "--foreground", f"--socket={home}/munge.socket",
                                             f"--origin={address}", *files))
            wait_until((home / "munge.socket").exists, "munged")
            stack.enter_context(slurm.daemon("slurmctld", "-D"))
            wait_until(slurm.listening, "slurmctld")
            stack.enter_context(slurm.daemon("slurmd", "-D", "-N", "only"))
            wait_until(lambda: slurm.ask("sinfo", "--noheader", "--format=%T") == "idle", "the node")
        except Exception as error:
            raise RuntimeError("\n".join(log.read_text() for log in home.glob("*.out"))) from error
        stack.callback(slurm.cancel_all)
        yield slurm
