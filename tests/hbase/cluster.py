"""A real HBase on loopback, run from its Maven artifacts."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tests.hbase.security import Realm
from tests.paths import KEPT_CLUSTER

HERE = Path(__file__).parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rowscope"
START_SECONDS = 240
VERSIONS = ["1.4.13", "2.4.17", "2.6.1"]
NEWEST = VERSIONS[-1]
USUAL_WEB_PORT = 16010  # where rowscope looks for a master by itself

Settings = dict[str, str]

OPENED = "java.io java.nio sun.nio.ch java.lang jdk.internal.ref java.lang.reflect java.util"
OPENED += " java.util.concurrent java.util.regex java.net"
EXPORTED = "java.base/jdk.internal.misc java.base/sun.net.dns java.base/sun.net.util"
EXPORTED += " java.security.jgss/sun.security.krb5"
JAVA_OPTIONS = [
    "-Xmx2g",
    "-XX:+UseSerialGC",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
]
MODULE_OPTIONS = [
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED.split()),
    *(f"--add-exports={package}=ALL-UNNAMED" for package in EXPORTED.split()),
]
LOG_SETTINGS = """log4j.rootLogger=INFO,out
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.target=System.err
log4j.appender.out.layout=org.apache.log4j.PatternLayout
log4j.appender.out.layout.ConversionPattern=%d %p %c{1}: %m%n
"""

HTTP = {"hbase.regionserver.thrift.http": "true"}
DISTRIBUTED = {"hbase.cluster.distributed": "true"}


@dataclass
class Gateway:
    package: str
    switches: str = ""
    settings: Settings = field(default_factory=dict)
    security: str = ""  # features of Realm.settings


GATEWAYS = {
    "thrift1": Gateway("thrift"),
    "thrift2": Gateway("thrift2"),
    "thrift2-framed-compact": Gateway("thrift2", "-f -c"),
    "thrift1-framed": Gateway("thrift", "-hsha"),
    "thrift1-compact": Gateway("thrift", "-c"),
    "thrift2-impatient": Gateway("thrift2", "-t 1000"),  # drops a connection idle for a second
    "thrift1-http": Gateway("thrift", settings=HTTP),
    "thrift2-http": Gateway("thrift2", settings=HTTP),
    "thrift2-https": Gateway("thrift2", settings=HTTP, security="tls"),
    "thrift2-spnego": Gateway("thrift2", settings=HTTP, security="spnego"),
    "thrift1-https-spnego": Gateway("thrift", settings=HTTP, security="tls spnego"),
    "thrift2-authentication": Gateway("thrift2", security="authentication"),
    "thrift2-integrity-compact": Gateway("thrift2", "-c", security="integrity"),
    "thrift1-privacy": Gateway("thrift", security="privacy"),
}


def jars(name: str, version: str = NEWEST) -> Path:
    """The folder with the class path that `name`/pom.xml describes, fetched on first use."""
    pom = HERE / name / "pom.xml"
    folder = CACHE / f"{name}-{version}-{hashlib.sha256(pom.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        print(f"Fetching the HBase {name} with Maven into {folder}", file=sys.stderr)
        partial = folder.with_suffix(".partial")
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime"]
        command = [
            "mvn",
            "-B",
            "-q",
            "-Dstyle.color=never",
            f"-Dhbase.version={version}",
            "-f",
            str(pom),
            *goal,
            f"-DoutputDirectory={partial}",
        ]
        subprocess.run(command, check=True, stdout=sys.stderr)
        partial.rename(folder)
    return folder


def java(version: str) -> list[str]:
    """HBase 1 needs Java 8, and HBase 2 does not run on the newest versions."""
    if not version.startswith("1."):
        installed = Path("/usr/lib/jvm").glob("java-17-openjdk-*/bin/java")
        return [str(next(installed, "java")), *JAVA_OPTIONS, *MODULE_OPTIONS]
    folder = CACHE / "java-8"
    if not (folder / "bin/java").exists():
        if not shutil.which("micromamba"):
            sys.exit(f"HBase 1 needs Java 8: install micromamba, or put a Java 8 at {folder}")
        print(f"Fetching Java 8 from conda-forge into {folder}", file=sys.stderr)
        command = [
            "micromamba",
            "create",
            "-qy",
            "-p",
            str(folder),
            "-c",
            "conda-forge",
            "openjdk=8",
        ]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return [str(folder / "bin/java"), *JAVA_OPTIONS]


def free_port(wanted: int = 0) -> int:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", wanted))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Cluster:
    """The processes of one cluster. Its state is a file, so that it can outlive its starter."""

    home: str
    version: str = NEWEST
    pids: dict[str, int] = field(default_factory=dict)
    ports: dict[str, int] = field(default_factory=dict)
    plugins: list[str] = field(default_factory=list)  # more jars for the servers, as for jars()
    more_settings: Settings = field(default_factory=dict)
    web_port: int = 0  # the master's, if it is free; 0 for any

    @classmethod
    def at(cls, home: Path) -> "Cluster":
        state = home / "cluster.json"
        if state.exists():
            return cls(**json.loads(state.read_text()))
        return cls(str(home), web_port=USUAL_WEB_PORT)

    def alive(self, name: str) -> bool:
        """Whether the recorded process is still ours, and not a stranger that reused its id."""
        with contextlib.suppress(KeyError, OSError):
            command = Path(f"/proc/{self.pids[name]}/cmdline").read_bytes()
            return os.fsencode(f"{self.home}/{name}:") in command
        return False

    def running(self) -> bool:
        return self.alive("master") and self.alive("regionserver")

    def start(
        self, servers: int = 2, secure_web: bool = False, backup_master: bool = False
    ) -> None:
        self.stop()
        self.ports["zookeeper"] = free_port()
        web = self.realm().settings("web") if secure_web else {}
        master = self._server_ports("") | web
        # The ZooKeeper inside HBase 1's master listens on every interface, whatever it is told.
        # A master that does without it has no region server inside either.
        apart = self.version.startswith("1.") or backup_master
        if backup_master:
            master["zookeeper.session.timeout"] = "20000"  # after which the backup takes over
        if apart:
            master |= DISTRIBUTED
            self._spawn("zookeeper", ["zookeeper.HQuorumPeer"], DISTRIBUTED)
            self._await("zookeeper", lambda: listening(self.ports["zookeeper"]))
        self._spawn("master", ["master.HMaster", "start"], master)
        if apart:
            self.start_second_server()
        self._await_log("master", "Master has completed initialization")
        if servers > 1 and not apart:
            self.start_second_server()
            self._await_reports(2)
        if backup_master:
            backup = self._server_ports("backup ") | DISTRIBUTED
            self._spawn("backup", ["master.HMaster", "start"], backup)
            self._await_log("backup", "Another master is the active master")

    def start_second_server(self) -> None:
        second = self._server_ports("second ") | DISTRIBUTED
        self._spawn("regionserver", ["regionserver.HRegionServer", "start"], second)
        self._await_log("regionserver", "Serving as")

    def gateway(self, name: str, wanted_port: int = 0) -> int:
        """The port of one of GATEWAYS, which is started if it is not running."""
        if not self.alive(name):
            kind = GATEWAYS[name]
            settings = kind.settings.copy()
            for feature in kind.security.split():
                settings |= self.realm().settings(feature)
            port = self.ports[name] = self.ports.get(name) or free_port(wanted_port)
            # The command line refuses -b for one server type; the setting does the same.
            words = [] if "-hsha" in kind.switches else ["-b", "127.0.0.1"]
            words += ["-p", str(port), "--infoport", "-1", *kind.switches.split(), "start"]
            self._spawn(name, [f"{kind.package}.ThriftServer", *words], settings)
            self._await(name, lambda: listening(port))
        return self.ports[name]

    def realm(self) -> Realm:
        """Its KDC is started if it is not running, and `reader` has a ticket."""
        realm = Realm(Path(self.home, "realm"))
        if not self.alive("kdc"):
            port = self.ports["kdc"] = self.ports.get("kdc") or free_port()
            if not realm.folder.exists():
                realm.create(port)
            command = [
                shutil.which("krb5kdc") or "/usr/sbin/krb5kdc",
                "-n",
                "-P",
                f"{self.home}/kdc:pid",
            ]
            self._launch("kdc", command, realm.variables)
            self._await("kdc", lambda: listening(port))
            realm.kinit("reader")
        return realm

    @property
    def metrics(self) -> str:
        return f"http://127.0.0.1:{self.ports['master.info']}"

    @contextlib.contextmanager
    def frozen(self, name: str) -> Iterator[None]:
        os.kill(self.pids[name], signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.pids[name], signal.SIGCONT)

    def kill(self, name: str) -> None:
        if self.alive(name):
            os.kill(self.pids[name], signal.SIGKILL)
        while self.alive(name):
            time.sleep(0.02)

    def stop(self) -> None:
        """Ends every process and deletes the data."""
        for name in self.pids:
            self.kill(name)
        self.pids, self.ports = {}, {}
        shutil.rmtree(self.home, ignore_errors=True)

    def addresses(self) -> dict[str, set[str]]:
        """For each running process, the hosts on which it listens, by TCP or UDP."""
        command = ["ss", "--listening", "--tcp", "--udp", "--numeric", "--processes"]
        lines = subprocess.check_output(command, text=True).splitlines()
        return {
            name: {line.split()[4].rpartition(":")[0] for line in lines if f"pid={pid}," in line}
            for name, pid in self.pids.items()
            if self.alive(name)
        }

    def tool(self, *words: str) -> None:
        """Runs one of HBase's own programs."""
        command = self.command("tool", [jars("server", self.version)])
        subprocess.run(
            [*command, f"org.apache.hadoop.hbase.{words[0]}", *words[1:]],
            capture_output=True,
            check=True,
        )

    def shell(self, commands: str) -> str:
        """What the real `hbase shell` prints for `commands`."""
        command = [*self.command("shell", [jars("shell")]), "org.jruby.JarBootstrapMain", "-n"]
        done = subprocess.run(command, input=commands.encode(), capture_output=True, check=False)
        if done.returncode:
            raise RuntimeError(f"hbase shell failed:\n{done.stdout[-2000:]!r}")
        return done.stdout.decode()

    def _server_ports(self, prefix: str) -> Settings:
        roles = ("master", "master.info", "regionserver", "regionserver.info")
        wanted = {"master.info": self.web_port}
        self.ports |= {prefix + r: free_port(wanted.get(prefix + r, 0)) for r in roles}
        # As is the convention, a region server's web port is ten above its own.
        while free_port(web := self.ports[f"{prefix}regionserver"] + 10) != web:
            self.ports[f"{prefix}regionserver"] = free_port()
        self.ports[f"{prefix}regionserver.info"] = web
        return {f"hbase.{role}.port": str(self.ports[prefix + role]) for role in roles}

    def _settings(self) -> Settings:
        loopback = (
            "master.ipc.address regionserver.ipc.address master.info.bindAddress "
            "regionserver.info.bindAddress regionserver.thrift.ipaddress zookeeper.quorum "
            "zookeeper.property.clientPortAddress"
        )
        return {
            **{f"hbase.{key}": "127.0.0.1" for key in loopback.split()},
            "hbase.rootdir": Path(self.home, "data").as_uri(),
            "hbase.tmp.dir": f"{self.home}/tmp",
            "hbase.zookeeper.property.dataDir": f"{self.home}/zookeeper",
            "hbase.zookeeper.property.clientPort": str(self.ports["zookeeper"]),
            "hbase.unsafe.stream.capability.enforce": "false",
            "hbase.wal.provider": "filesystem",
            "hbase.master.hostname": "localhost",
            "hbase.unsafe.regionserver.hostname": "localhost",
            "hbase.regionserver.hostname": "localhost",  # its name in HBase 1
            "zookeeper.session.timeout.localHBaseCluster": "120000",
            # Each region's memstore would otherwise reserve 2 MB before holding a row.
            "hbase.hregion.memstore.mslab.enabled": "false",
            # The balancer would move regions every five minutes, during whichever test is running.
            "hbase.balancer.period": str(2**31 - 1),
        }

    def command(
        self, name: str, folders: list[Path], settings: Settings | None = None
    ) -> list[str]:
        """Java with these folders of jars and the cluster's settings; the main class goes next."""
        folder = Path(self.home, name)
        folder.mkdir(parents=True, exist_ok=True)
        everything = self._settings() | self.more_settings | (settings or {})
        for owner in ("hbase", "core"):
            properties = "".join(
                f"<property><name>{key}</name><value>{value}</value></property>\n"
                for key, value in everything.items()
                if key.startswith("hadoop.") == (owner == "core")
            )
            (folder / f"{owner}-site.xml").write_text(
                f"<configuration>\n{properties}</configuration>\n"
            )
        (folder / "log4j.properties").write_text(LOG_SETTINGS)
        kerberos = f"-Djava.security.krb5.conf={self.home}/realm/krb5.conf"
        path = ":".join([str(folder), *(f"{jar_folder}/*" for jar_folder in folders)])
        return [*java(self.version), kerberos, "-cp", path]

    def _log(self, name: str) -> Path:
        return Path(self.home, f"{name}.log")

    def _spawn(self, name: str, main: list[str], settings: Settings) -> None:
        command = self.command(
            name, [jars("server", self.version), *map(jars, self.plugins)], settings
        )
        command += [f"org.apache.hadoop.hbase.{main[0]}", *main[1:]]
        self._launch(name, command, {})

    def _launch(self, name: str, command: list[str], variables: Settings) -> None:
        with self._log(name).open("wb") as log:
            self.pids[name] = subprocess.Popen(
                command,
                cwd=self.home,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            ).pid
        Path(self.home, "cluster.json").write_text(json.dumps(asdict(self)))

    def _await_log(self, name: str, text: str) -> None:
        self._await(name, lambda: text.encode() in self._log(name).read_bytes())

    def _await_reports(self, servers: int) -> None:
        """The master gives a server no region before its first report, which comes some time after
        the server has logged that it is up. Older versions do not wait for that."""

        def reported() -> bool:
            page = f"{self.metrics}/api/v1/admin/cluster_metrics/live_servers"
            with urllib.request.urlopen(page, timeout=START_SECONDS) as reply:
                listed = json.load(reply)["data"]
            return sum(server["last_report_timestamp"] > 0 for server in listed) >= servers

        if self.version == NEWEST:
            self._await("master", reported)

    def _await(self, name: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            time.sleep(0.2)
            if not self.alive(name) or time.monotonic() > deadline:
                tail = self._log(name).read_text(errors="replace")[-3000:]
                raise RuntimeError(f"HBase's {name} did not start. Its log ends:\n{tail}")


@contextlib.contextmanager
def own_cluster(
    version: str = NEWEST,
    servers: int = 2,
    secure_web: bool = False,
    backup_master: bool = False,
    plugins: Sequence[str] = (),
    more_settings: Settings | None = None,
    web_port: int = 0,
) -> Iterator[Cluster]:
    cluster = Cluster(
        tempfile.mkdtemp(prefix="rowscope-hbase-"),
        version,
        plugins=list(plugins),
        more_settings=more_settings or {},
        web_port=web_port,
    )
    try:
        cluster.start(servers, secure_web, backup_master)
        yield cluster
    finally:
        cluster.stop()


@contextlib.contextmanager
def shared_cluster() -> Iterator[Cluster]:
    """The cluster of `./dev hbase` if it is running, and else a new one for the time being."""
    kept = Cluster.at(KEPT_CLUSTER)
    usable = kept.running() and kept.version == NEWEST
    with (
        contextlib.nullcontext(kept) if usable else own_cluster(web_port=USUAL_WEB_PORT) as cluster
    ):
        yield cluster
