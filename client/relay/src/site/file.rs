//! One of the page's files, and the response that suits a request for it.

use std::collections::HashMap;

use alloy::hex;
use alloy::primitives::keccak256;

use crate::http::{Request, Response};

/// The compressions that are served, best first, each with the ending of its files.
const ENCODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];
/// The folder whose files have a hash of their contents in their names.
const HASHED_FOLDER: &str = "assets/";

/// A file with its compressed forms.
pub struct File {
    content_type: String,
    cache_control: &'static str,
    /// The tag by which a browser asks whether its copy is still good, with its quotes.
    tag: String,
    plain: Vec<u8>,
    /// Each form with the name of its encoding, best first.
    compressed: Vec<(&'static str, Vec<u8>)>,
}

impl File {
    /// A file that has no compressed form.
    pub fn new(name: &str, plain: Vec<u8>) -> Self {
        let mime = mime_guess::from_path(name).first_or_octet_stream();
        let charset = if mime.type_() == "text" { "; charset=utf-8" } else { "" };
        let is_hashed = name.starts_with(HASHED_FOLDER);
        Self {
            content_type: format!("{mime}{charset}"),
            cache_control: if is_hashed { "max-age=31536000, immutable" } else { "no-cache" },
            tag: format!("\"{}\"", hex::encode(&keccak256(&plain)[..12])),
            plain,
            compressed: Vec::new(),
        }
    }

    /// Joins each of a folder's files with the compressed forms that lie beside it.
    pub fn gather(mut contents: HashMap<String, Vec<u8>>) -> HashMap<String, Self> {
        let mut names: Vec<String> = contents.keys().cloned().collect();
        // In this order a file comes before its compressed forms, and takes them away.
        names.sort();
        let mut files = HashMap::new();
        for name in names {
            let Some(plain) = contents.remove(&name) else { continue };
            let mut file = Self::new(&name, plain);
            for (encoding, ending) in ENCODINGS {
                let form = contents.remove(&format!("{name}{ending}"));
                file.compressed.extend(form.map(|bytes| (encoding, bytes)));
            }
            files.insert(name, file);
        }
        files
    }

    /// The smallest form that the client takes, or word that the client's copy is still good.
    pub fn response_to(&self, request: &Request) -> Response<'_> {
        let accepted = request.header("accept-encoding");
        let compressed = self.compressed.iter().find(|(name, _)| accepts(&accepted, name));
        let response = if request.header("if-none-match").contains(&self.tag) {
            Response::not_modified()
        } else if let Some((encoding, bytes)) = compressed {
            Response::new("200 OK", &self.content_type, bytes).with("Content-Encoding", encoding)
        } else {
            Response::new("200 OK", &self.content_type, &self.plain)
        };
        // The tag is a weak one, since all forms share it.
        response.with("ETag", &format!("W/{}", self.tag)).with("Cache-Control", self.cache_control)
    }
}

/// Whether an `Accept-Encoding` header names an encoding, with a weight above zero.
fn accepts(header: &str, encoding: &str) -> bool {
    header.to_lowercase().split(',').any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|number| number.parse().ok());
        name.trim() == encoding && weight.is_some_and(|weight: f32| weight > 0.0)
    })
}
