//! Serves Fogbound's page on the relay's own port.
//!
//! The folder is read once, and a request only looks up a name in memory. So no request reaches the disk,
//! and rebuilding the folder never shows a visitor half of each build.

mod file;
mod folder;

use std::collections::HashMap;
use std::io;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use self::file::File;
pub use self::folder::SiteError;
use crate::http::{Request, Response};
use crate::limits::MOST_DOWNLOADS;

/// The page's content security policy. The page's build puts the same text into `index.html`.
const POLICY: &str = include_str!("policy.txt");
const SETTINGS_FILE: &str = "site.json";

/// The page's files, for a [`Server`](crate::Server) to serve.
pub struct Site {
    files: HashMap<String, File>,
    /// Bounds the responses that are on their way, so that slow readers leave room for players.
    downloads: Semaphore,
}

impl Site {
    /// Reads the page from its folder. It leaves out links, and names that start with a dot.
    pub fn read(folder: &Path) -> Result<Self, SiteError> {
        let contents = folder::read(folder)?;
        let settings = settings_from(contents.get(SETTINGS_FILE))
            .map_err(|error| SiteError::BadSettings(folder.join(SETTINGS_FILE), error))?;
        let mut files = File::gather(contents);
        files.insert(SETTINGS_FILE.to_owned(), File::new(SETTINGS_FILE, settings));
        Ok(Self { files, downloads: Semaphore::new(MOST_DOWNLOADS) })
    }

    /// Answers a GET or a HEAD.
    pub(crate) async fn answer(&self, request: Request) -> io::Result<()> {
        let download = self.downloads.try_acquire();
        let response = if download.is_err() {
            Response::text(
                "503 Service Unavailable",
                "Too many are loading this page. Try again.\n",
            )
        } else if let Some(file) = self.find(request.path()) {
            file.response_to(&request)
        } else {
            Response::text("404 Not Found", "There is no such file.\n")
        };
        request.respond(with_safeguards(response)).await
    }

    fn find(&self, path: &str) -> Option<&File> {
        let path = percent_decode_str(path).decode_utf8().ok()?;
        let index = if path.ends_with('/') { folder::INDEX } else { "" };
        self.files.get(&format!("{}{index}", path.strip_prefix('/')?))
    }
}

/// The settings with which the page uses the relay at its own address and no other, and the folder's chains.
fn settings_from(file: Option<&Vec<u8>>) -> Result<Vec<u8>, serde_json::Error> {
    let found: Value = file.map_or(Ok(Value::Null), |bytes| serde_json::from_slice(bytes))?;
    let chains = found.get("chains").cloned().unwrap_or_else(|| json!([]));
    serde_json::to_vec(&json!({"format": 1, "relays": ["/"], "chains": chains}))
}

/// Adds the headers that confine the page. Every file gets them, since a worker obeys its own script's policy.
fn with_safeguards(response: Response<'_>) -> Response<'_> {
    let policy = POLICY.lines().collect::<Vec<_>>().join(" ");
    response
        .with("Content-Security-Policy", &format!("{policy}; frame-ancestors 'none'"))
        .with("Cross-Origin-Opener-Policy", "same-origin")
        .with("Cross-Origin-Resource-Policy", "same-origin")
        .with("Referrer-Policy", "no-referrer")
        .with("X-Content-Type-Options", "nosniff")
        .with("Vary", "Accept, Accept-Encoding")
}
