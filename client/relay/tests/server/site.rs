//! The page's files, served beside the relay.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use fogbound_relay::{Server, Settings, Site, SiteError, TrustedProxies};
use tempfile::TempDir;

use super::client::{self, Client};

const XFF: &str = "X-Forwarded-For";
const MOST_DOWNLOADS: usize = 250;
const MOST_DOWNLOADS_FROM_ONE_ADDRESS: usize = 48;
/// More bytes than the buffers between a server and a client that does not read.
const LARGE: u64 = 16 << 20;

/// A folder with a site in `site`, and a secret beside that.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        ("secret.txt", "secret"),
        ("site/.env", "secret"),
        ("site/.git/config", "secret"),
        ("site/index.html", "page"),
        ("site/site.json", r#"{"format":1,"relays":["wss://other.invalid"],"chains":[{"id":7}]}"#),
        ("site/site.json.gz", "others"),
        ("site/a b.webmanifest", "manifest"),
        ("site/assets/a.css", "style"),
        ("site/assets/a.svg", "picture"),
        ("site/assets/a.wasm", "engine"),
        ("site/assets/a.js", "plain"),
        ("site/assets/a.js.br", "brotli"),
        ("site/assets/a.js.gz", "gzip"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn serve(folder: &TempDir) -> Server {
    let site = Some(Arc::new(Site::read(&folder.path().join("site")).unwrap()));
    let proxies =
        TrustedProxies { ranges: vec!["127.0.0.1".parse().unwrap()], ..Default::default() };
    client::start(Settings { site, proxies, ..Settings::default() })
}

/// Sends a request such as `GET /`, with one more header, and reads the response's status.
fn open(server: &Server, request: &str, header: &str) -> (u16, TcpStream) {
    let mut stream = client::dial(server);
    write!(stream, "{request} HTTP/1.1\r\n{header}\r\n\r\n").unwrap();
    let mut start = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut start).unwrap();
    (str::from_utf8(&start[9..]).unwrap().parse().unwrap(), stream)
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

fn fetch_with(server: &Server, request: &str, header: &str) -> Reply {
    let (status, stream) = open(server, request, header);
    let rest = std::io::read_to_string(stream).unwrap();
    let (head, body) = rest.split_once("\r\n\r\n").unwrap();
    Reply { status, head: head.to_owned(), body: body.to_owned() }
}

fn fetch(server: &Server, request: &str) -> Reply {
    fetch_with(server, request, "Accept: */*")
}

#[test]
fn each_file_comes_with_its_type_and_the_policy() {
    let server = serve(&folder());
    for (path, content_type, body) in [
        ("/", "text/html; charset=utf-8", "page"),
        ("/index.html?from=chat", "text/html; charset=utf-8", "page"),
        ("/a%20b.webmanifest", "application/manifest+json", "manifest"),
        ("/assets/a.css", "text/css; charset=utf-8", "style"),
        ("/assets/a.js", "text/javascript; charset=utf-8", "plain"),
        ("/assets/a.svg", "image/svg+xml", "picture"),
        ("/assets/a.wasm", "application/wasm", "engine"),
    ] {
        let reply = fetch(&server, &format!("GET {path}"));
        assert_eq!((reply.status, reply.body.as_str()), (200, body));
        assert_eq!(reply.header("Content-Type"), Some(content_type));
        assert_eq!(reply.header("X-Content-Type-Options"), Some("nosniff"));
        let policy = reply.header("Content-Security-Policy").unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self'"), "{policy}");
        assert!(policy.ends_with("; frame-ancestors 'none'"), "{policy}");

        let head = fetch(&server, &format!("HEAD {path}"));
        assert_eq!((head.head, head.body.as_str()), (reply.head, ""));
    }
}

#[test]
fn the_port_is_still_a_relay_and_the_page_is_told_to_use_it() {
    let server = serve(&folder());
    let settings = fetch_with(&server, "GET /site.json", "Accept-Encoding: gzip");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&settings.body).unwrap(),
        serde_json::json!({"format": 1, "relays": ["/"], "chains": [{"id": 7}]})
    );
    let information = fetch_with(&server, "GET /", "Accept: application/nostr+json");
    assert!(information.body.contains("supported_nips"), "{}", information.body);
    Client::connect(&server).publish([7]);
    assert_eq!(Client::connect(&server).stored(), [7]);
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(fetch(&server, &format!("{method} /index.html")).status, 501);
    }
}

#[test]
fn settings_that_are_not_json_are_refused_by_their_name() {
    let folder = folder();
    fs::write(folder.path().join("site/site.json"), "{").unwrap();
    let error = Site::read(&folder.path().join("site")).err().unwrap().to_string();
    assert!(error.ends_with("site.json\" is not JSON"), "{error}");
}

#[test]
fn the_best_accepted_compression_is_sent() {
    let server = serve(&folder());
    for (accepted, encoding, body) in [
        ("gzip, deflate, br, zstd", Some("br"), "brotli"),
        ("GZIP;q=0.5", Some("gzip"), "gzip"),
        ("br; q=0.0, gzip", Some("gzip"), "gzip"),
        ("br;q=junk, brotli, identity", None, "plain"),
    ] {
        let reply =
            fetch_with(&server, "GET /assets/a.js", &format!("Accept-Encoding: {accepted}"));
        assert_eq!((reply.header("Content-Encoding"), reply.body.as_str()), (encoding, body));
        assert_eq!(reply.header("Content-Length"), Some(body.len().to_string().as_str()));
        assert_eq!(reply.header("Vary"), Some("Accept, Accept-Encoding"));
    }
}

#[test]
fn hashed_files_are_kept_for_good_and_others_until_a_restart_changes_them() {
    let folder = folder();
    let server = serve(&folder);
    let hashed = fetch(&server, "GET /assets/a.js");
    assert_eq!(hashed.header("Cache-Control"), Some("max-age=31536000, immutable"));
    assert_eq!(fetch(&server, "GET /assets/missing.js").header("Cache-Control"), None);

    let page = fetch(&server, "GET /");
    assert_eq!(page.header("Cache-Control"), Some("no-cache"));
    let condition = format!("If-None-Match: {}", page.header("ETag").unwrap());
    fs::write(folder.path().join("site/index.html"), "newer").unwrap();
    let unchanged = fetch_with(&server, "GET /", &condition);
    assert_eq!((unchanged.status, unchanged.body.as_str()), (304, ""));
    assert_eq!(fetch_with(&serve(&folder), "GET /", &condition).body, "newer");
}

#[cfg(unix)]
#[test]
fn no_path_leads_out_of_the_folder_or_to_a_hidden_file() {
    use std::os::unix::fs::symlink;

    let folder = folder();
    let secret = folder.path().join("secret.txt");
    symlink(&secret, folder.path().join("site/link.txt")).unwrap();
    symlink(&secret, folder.path().join("site/index.html.gz")).unwrap();
    symlink(folder.path(), folder.path().join("site/up")).unwrap();
    let server = serve(&folder);
    for path in [
        "/../secret.txt",
        "/assets/../../secret.txt",
        "/%2e%2e%2fsecret.txt",
        "/%252e%252e/secret.txt",
        "/..%5csecret.txt",
        "/%c0%ae%c0%ae/secret.txt",
        "/index.html%00",
        "../secret.txt",
        &format!("/{}", secret.display()),
        "/link.txt",
        "/up/secret.txt",
        "/.env",
        "/.git/config",
        "/assets/",
    ] {
        assert_eq!(fetch(&server, &format!("GET {path}")).status, 404, "{path}");
    }
    assert_eq!(fetch_with(&server, "GET /", "Accept-Encoding: gzip").body, "page");
}

#[test]
fn a_folder_that_is_missing_has_no_page_or_is_huge_is_refused() {
    let folder = folder();
    let site = folder.path().join("site");
    assert!(matches!(Site::read(&site.join("missing")), Err(SiteError::Unreadable(..))));
    assert!(matches!(Site::read(folder.path()), Err(SiteError::NoIndex(_))));
    fs::File::create(site.join("film")).unwrap().set_len(65 << 20).unwrap();
    assert!(matches!(Site::read(&site), Err(SiteError::TooLarge(_))));
}

#[test]
fn readers_that_stall_are_limited_and_take_no_place_from_players() {
    let folder = folder();
    fs::File::create(folder.path().join("site/large")).unwrap().set_len(LARGE).unwrap();
    let server = serve(&folder);
    let download =
        |address: usize| open(&server, "GET /large", &format!("{XFF}: 192.0.2.{address}"));
    let stall = |number| {
        let (status, stream) = download(number / MOST_DOWNLOADS_FROM_ONE_ADDRESS);
        assert_eq!(status, 200);
        stream
    };
    let join = || Client::with_headers(&server, &[(XFF, "192.0.2.0")]);

    // An address that has all its players but one can still load the page.
    let _players: Vec<Client> = (0..31).map(|_| join().unwrap()).collect();
    let mut stalled: Vec<TcpStream> = (0..MOST_DOWNLOADS_FROM_ONE_ADDRESS).map(stall).collect();
    assert_eq!(download(0).0, 429);

    stalled.extend((stalled.len()..MOST_DOWNLOADS).map(stall));
    assert_eq!(download(99).0, 503);
    join().unwrap().publish([1]);

    // The server hangs up just before it frees the place.
    std::io::copy(&mut stalled[0], &mut std::io::sink()).unwrap();
    assert!((0..1000).any(|_| download(99).0 == 200));
}
