"""A private Kerberos realm and certificates, and the settings that make HBase ask for them."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

REALM = "ROWSCOPE.TEST"
PASSWORD = "test-only"
SERVICES = ["hbase/localhost", "HTTP/localhost", "other/localhost"]
USERS = ["reader", "proxy"]
# The gateways' certificate names only this host and localhost, and not 127.0.0.1.
FAR_NAME = "gateway.rowscope.test"

KRB5_CONF = f"""[libdefaults]
default_realm = {REALM}
udp_preference_limit = 1
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
rdns = false
[realms]
{REALM} = {{{{
  kdc = 127.0.0.1:{{port}}
  database_name = {{folder}}/principals
  key_stash_file = {{folder}}/stash
}}}}
[kdcdefaults]
kdc_listen = 127.0.0.1:{{port}}
kdc_tcp_listen = 127.0.0.1:{{port}}
[logging]
kdc = STDERR
"""


@dataclass
class Realm:
    folder: Path

    @property
    def variables(self) -> dict[str, str]:
        """With these, a program uses this realm and the ticket that `kinit` got."""
        settings = str(self.folder / "krb5.conf")
        return {
            "KRB5_CONFIG": settings,
            "KRB5_KDC_PROFILE": settings,
            "KRB5CCNAME": str(self.folder / "tickets"),
        }

    @property
    def certificate(self) -> str:
        return str(self.folder / "server.pem")

    def run(self, *command: str, **variables: str) -> None:
        path = {"PATH": f"{os.environ['PATH']}:/usr/sbin"}
        environment = os.environ | path | self.variables | variables
        subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, check=True)

    def make_certificate(self, name: str) -> None:
        self.run(
            *f"openssl req -x509 -newkey rsa:2048 -days 365 -subj /CN={name}".split(),
            *f"-keyout {name}.key -out {name}.pem -passout pass:{PASSWORD}".split(),
            *f"-addext subjectAltName=DNS:localhost,DNS:{FAR_NAME}".split(),
        )

    def create(self, port: int) -> None:
        self.folder.mkdir(parents=True)
        (self.folder / "krb5.conf").write_text(KRB5_CONF.format(port=port, folder=self.folder))
        self.run("kdb5_util", "create", "-s", "-P", PASSWORD)
        for name in SERVICES + USERS:
            self.run("kadmin.local", "-q", f"addprinc -randkey {name}")
            self.run("kadmin.local", "-q", f"ktadd -k keytab {name}")
        self.make_certificate("server")
        self.run(
            *["openssl", "pkcs12", "-export", "-in", "server.pem", "-inkey", "server.key"],
            *f"-out server.p12 -passin pass:{PASSWORD} -passout pass:{PASSWORD}".split(),
        )

    def kinit(self, user: str, *options: str, **variables: str) -> None:
        self.run("kinit", "-kt", "keytab", *options, user, **variables)

    def settings(self, feature: str) -> dict[str, str]:
        """Those whose names begin with hadoop belong in core-site.xml."""
        keytab, store = str(self.folder / "keytab"), str(self.folder / "server.p12")
        hbase, http = f"hbase/localhost@{REALM}", f"HTTP/localhost@{REALM}"
        kerberos = {
            "hadoop.security.authentication": "kerberos",
            "hbase.security.authentication": "kerberos",
            "hbase.thrift.keytab.file": keytab,
            **{
                f"hbase.{role}.kerberos.principal": hbase
                for role in ("thrift", "master", "regionserver")
            },
            # The cluster behind the gateway is not secured.
            "hbase.ipc.client.fallback-to-simple-auth-allowed": "true",
        }
        features = {
            "tls": {
                "hbase.thrift.ssl.enabled": "true",
                "hbase.thrift.ssl.keystore.store": store,
                "hbase.thrift.ssl.keystore.password": PASSWORD,
            },
            "spnego": kerberos
            | {
                "hbase.thrift.spnego.principal": http,
                "hbase.thrift.spnego.keytab.file": keytab,
                "hbase.thrift.support.proxyuser": "true",
                "hadoop.proxyuser.proxy.hosts": "*",
                "hadoop.proxyuser.proxy.users": "reader",
            },
            "web": {
                "hbase.ssl.enabled": "true",
                "ssl.server.keystore.location": store,
                "ssl.server.keystore.password": PASSWORD,
                "hbase.security.authentication.ui": "kerberos",
                "hbase.security.authentication.spnego.kerberos.principal": http,
                "hbase.security.authentication.spnego.kerberos.keytab": keytab,
            },
        }
        return features.get(feature) or kerberos | {"hbase.thrift.security.qop": feature}
