"""The facet-bag command."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from facet import protocol
from facet.client import Client
from facet.errors import FacetError
from facet.request import Request

_BAD_INPUT, _NO_SERVER, _INTERRUPTED = 1, 3, 130
_EXAMPLES = """examples:
  facet-bag drive.mcap labelled.mcap
  facet-bag drive.bag labelled.bag --topic /lidar/points --server gpu-host:50051 --tls
  facet-bag rosbag2_folder labelled_folder --set scale=0.2 --set up=0,-1,0"""


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    name = name.replace("-", "_")
    field = protocol.message_class("Options").DESCRIPTOR.fields_by_name.get(name)
    if field and field.type == field.TYPE_BOOL:
        value = {"on": "true", "off": "false"}.get(value, value)
    try:
        return name, json.loads(f"[{value}]" if name in ("up", "viewpoint") else value)
    except json.JSONDecodeError:
        return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="facet-bag",
        description="Copies a ROS recording, adding TOPIC/labelled and TOPIC/markers for a PointCloud2 topic.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("input", type=Path, help="an .mcap, .db3 or .bag file, or a rosbag2 folder")
    parser.add_argument("output", type=Path, help="a new .mcap file or folder; for ROS 1, a new .bag file")
    parser.add_argument("--topic", help="needed if there are several PointCloud2 topics")
    parser.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="an option of Client.segment"
    )
    parser.add_argument(
        "--tls",
        action="store_true",
        default=os.environ.get("FACET_TLS", "") not in ("", "0", "false"),
        help="use TLS, trusting the system's authorities",
    )
    for flag, value, text in (
        ("server", "HOST:PORT", "default: start a private facet-server"),
        ("tls-ca", "FILE", "use TLS, trusting these authorities"),
        ("tls-cert", "FILE", "this client's certificate"),
        ("tls-key", "FILE", "its key"),
        ("tls-server-name", "NAME", "the name on the server's certificate"),
        ("token-file", "FILE", "holds a bearer token"),
    ):
        variable = "FACET_" + flag.upper().replace("-", "_")
        parser.add_argument(
            f"--{flag}", metavar=value, default=os.environ.get(variable), help=f"{text} (env {variable})"
        )
    return parser


def _complain(message: object) -> None:
    print("facet-bag: " + "".join(c if c.isprintable() else " " for c in str(message)), file=sys.stderr)


def main() -> int:
    parser = _parser()
    flags = parser.parse_args()
    options: Any = dict(flags.set)
    try:
        Request([], options)
        from facet.bag import segment_recording
    except (TypeError, ValueError) as error:
        parser.error(str(error))
    except ImportError as error:
        parser.error(f"{error}; install this package with its extra, as facet-client[ros]")

    try:
        flags.input.stat()
        with Client(
            flags.server,
            tls=flags.tls,
            ca_file=flags.tls_ca,
            cert_file=flags.tls_cert,
            key_file=flags.tls_key,
            server_name=flags.tls_server_name,
            token_file=flags.token_file,
        ) as client:
            counts = segment_recording(client, flags.input, flags.output, flags.topic, options, _complain)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except FacetError as error:
        _complain(error)
        return _NO_SERVER
    except Exception as error:  # The recording readers raise many types for a damaged file.
        _complain(f"{flags.input}: {error}")
        return _BAD_INPUT
    print(f"{flags.output}: {counts.segmented} of {counts.segmented + counts.failed} clouds segmented")
    return _BAD_INPUT if counts.failed else 0
