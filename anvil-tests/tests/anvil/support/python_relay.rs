//! The relay `nostr-relay` from PyPI, with its shipped settings, on a free loopback port.

use std::process::Command;

use fogbound::chain::Url;
use tempfile::TempDir;

use super::process::Process;

/// Makes the package's tables, and runs its application in one process, so that killing that ends it all.
const SERVE: &str = "
import socket, uvicorn
from nostr_relay.cli import main
from nostr_relay.web import create_app
main(['alembic', 'upgrade', 'head'], standalone_mode=False)
listener = socket.create_server(('127.0.0.1', 0))
server = uvicorn.Server(uvicorn.Config(create_app(), log_level='warning'))
print('ws://127.0.0.1:%d' % listener.getsockname()[1], flush=True)
server.run([listener])
";

/// A running relay, which is killed when this is dropped.
pub struct PythonRelay {
    pub url: Url,
    _process: Process,
    _folder: TempDir,
}

impl PythonRelay {
    pub fn start() -> Self {
        let python = testkit::root().join(".tools/nostr-relay/bin/python");
        assert!(python.exists(), "nostr-relay is missing: run scripts/install-tools");
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(python);
        command.args(["-c", SERVE]).current_dir(&folder);
        let mut process = Process::start(command);
        let url = process.expect("ws://").parse().unwrap();
        Self { url, _process: process, _folder: folder }
    }
}
