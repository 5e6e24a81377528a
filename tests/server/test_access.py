import subprocess

import grpc
import pytest
from rig import ROOT, Code, facet, frame

TLS = ["--tls-cert=good/server.pem", "--tls-key=good/server.key"]


@pytest.fixture(autouse=True)
def _secrets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("good", "other"):
        subprocess.run([ROOT / "deploy/make-secrets", name], check=True)


def attempt(server, *flags):
    run = facet("bench", "--points=100", "--frames=1", "--server", server.address, *flags)
    return "ok" if run.returncode == 0 else run.stderr


def test_tls_with_tokens(serve, tmp_path):
    token, wrong = ((tmp_path / name / "token").read_text().strip() for name in ("good", "other"))
    (tmp_path / "tokens").write_text(f"\ufeff# robots\r\n\r\nanother\r\n  {token} \r\n")
    server = serve(*TLS, "--token-file=tokens", "--log-level=debug", "--probe=127.0.0.1:0")
    assert attempt(server, "--tls-ca=good/ca.pem", "--token-file=good/token") == "ok"
    assert "does not accept this bearer token" in attempt(server, "--tls-ca=good/ca.pem", "--token-file=other/token")
    assert "requires a bearer token" in attempt(server, "--tls-ca=good/ca.pem")
    assert "no healthy server" in attempt(server, "--tls-ca=other/ca.pem", "--token-file=good/token")
    assert "no healthy server" in attempt(server, "--tls-ca=good/ca.pem", "--tls-server-name=wrong.invalid")
    assert "no healthy server" in attempt(server, "--token-file=good/token")
    assert facet("status", "--health", f"--server=127.0.0.1:{server.ready['probe_port']}").returncode == 0
    assert facet("status", f"--server=127.0.0.1:{server.ready['probe_port']}").returncode == 3
    assert "token#2" in server.log.read_text()
    assert token not in server.log.read_text()
    assert wrong not in server.log.read_text()


def test_mutual_tls(serve):
    server = serve(*TLS, "--tls-client-ca=good/ca.pem")
    good, other = ([f"--tls-cert={name}/client.pem", f"--tls-key={name}/client.key"] for name in ("good", "other"))
    assert attempt(server, "--tls-ca=good/ca.pem", *good) == "ok"
    assert "no healthy server" in attempt(server, "--tls-ca=good/ca.pem", *other)
    assert "no healthy server" in attempt(server, "--tls-ca=good/ca.pem")


def test_every_method_needs_the_token(serve):
    server = serve("--token-file=good/token")
    assert server.stream().send(frame(1)).ending()[0] == Code.UNAUTHENTICATED
    for call in (server.status, lambda: server.segment(frame(1))):
        with pytest.raises(grpc.RpcError) as failure:
            call()
        assert failure.value.code() == Code.UNAUTHENTICATED
    assert next(server.watch_health())
    assert attempt(server, "--token-file=good/token") == "ok"


def test_a_token_never_leaves_the_machine_in_the_clear(serve):
    # Not a loopback address, yet it leads only to the test's own server.
    server = serve("--token-file=good/token")
    run = facet("status", f"--server=0.0.0.0:{server.ready['port']}", "--token-file=good/token")
    assert "in the clear" in run.stderr


def test_listening_beyond_loopback_needs_authentication_over_tls(launch, serve):
    everywhere = "--listen=0.0.0.0:0"
    assert "anyone could use it" in launch(everywhere).refusal()
    assert "anyone could use it" in launch(everywhere, *TLS).refusal()
    assert "anyone could use it" in launch(everywhere, env={"FACET_INSECURE": "false"}).refusal()
    assert "in the clear" in launch(everywhere, "--token-file=good/token").refusal()
    serve(everywhere, *TLS, "--token-file=good/token")
    serve(everywhere, "--insecure", "--token-file=good/token")


def test_bad_credentials_are_named(launch, tmp_path):
    (tmp_path / "comments").write_text("# none yet\n")
    (tmp_path / "spaced").write_text("secret words\n")
    for flags, cause in [
        (TLS[:1], "both --tls-cert and --tls-key"),
        (["--tls-client-ca=good/ca.pem"], "both --tls-cert and --tls-key"),
        ([TLS[0], "--tls-key=other/server.key"], "is not the key of"),
        (["--tls-cert=good/token", TLS[1]], "good/token is not a PEM certificate"),
        ([*TLS, "--tls-client-ca=/dev/null"], "is empty"),
        (["--token-file=missing"], "cannot read missing"),
        (["--token-file=comments"], "holds no token"),
        (["--token-file=spaced"], "line 1: a token must be"),
    ]:
        refusal = launch(*flags).refusal()
        assert cause in refusal
        assert "secret" not in refusal
