//! The HTTP request with which a connection starts, and the answers to one that wants no WebSocket.

use std::io::{self, Cursor, ErrorKind};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::connection::HANDSHAKE_TIME;
use super::limits::{SLOWEST_READING, information};

const LARGEST_HEAD: usize = 16 << 10;
const MOST_HEADERS: usize = 124;
const INFORMATION_TYPE: &str = "application/nostr+json";

/// A request whose head has been read.
pub struct Request {
    stream: TcpStream,
    /// All that has been read from the stream.
    bytes: Vec<u8>,
    method: String,
    /// The path with its query.
    target: String,
    /// The headers, with their names in lower case.
    headers: Vec<(String, String)>,
}

impl Request {
    /// Reads a request's head. It has no time limit.
    pub async fn read(mut stream: TcpStream) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(1024);
        while bytes.len() < LARGEST_HEAD && stream.read_buf(&mut bytes).await? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            if head.parse(&bytes).map_err(io::Error::other)?.is_complete() {
                let method = head.method.unwrap_or_default().to_owned();
                let target = head.path.unwrap_or_default().to_owned();
                let own = |header: &httparse::Header| {
                    (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                };
                let headers = head.headers.iter().map(own).collect();
                return Ok(Self { stream, bytes, method, target, headers });
            }
        }
        Err(ErrorKind::InvalidData.into())
    }

    /// The values of all headers with this name, in order and with commas between them.
    pub fn header(&self, name: &str) -> String {
        let lines = self.headers.iter().filter(|(known, _)| known == name);
        lines.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(",")
    }

    /// Whether it asks to become a WebSocket.
    pub fn wants_socket(&self) -> bool {
        self.header("upgrade").eq_ignore_ascii_case("websocket")
    }

    /// The stream from its first byte, for the WebSocket's handshake.
    pub fn rewind(self) -> impl AsyncRead + AsyncWrite + Unpin {
        let (reader, writer) = self.stream.into_split();
        tokio::io::join(Cursor::new(self.bytes).chain(reader), writer)
    }

    /// The path that it asks for, as it was sent and without any query.
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    /// Whether it is a GET or a HEAD for anything but the information document.
    pub fn wants_file(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD")
            && !self.header("accept").to_lowercase().contains(INFORMATION_TYPE)
    }

    /// Answers with the information document if that is asked for, and otherwise with a line for a person.
    pub async fn answer(self) -> io::Result<()> {
        let information = information().to_string();
        let response = match self.method.as_str() {
            _ if self.wants_file() => {
                let text = "This is a Nostr relay for Fogbound. Name it with `fog host --relay`.\n";
                Response::text("200 OK", text)
            }
            "GET" | "HEAD" => Response::new("200 OK", INFORMATION_TYPE, information.as_bytes()),
            "OPTIONS" => Response::text("200 OK", ""),
            _ => Response::text("501 Not Implemented", ""),
        };
        self.respond(response.for_any_origin()).await
    }

    /// Answers that the client's address has too many connections.
    pub async fn turn_away(self) -> io::Result<()> {
        let text = "Your address has too many connections to this relay.\n";
        self.respond(Response::text("429 Too Many Requests", text).for_any_origin()).await
    }

    /// Sends a response and hangs up. It gives up on a client that reads too slowly.
    pub async fn respond(mut self, response: Response<'_>) -> io::Result<()> {
        let head = format!("{}Connection: close\r\n\r\n", response.head);
        let body = if self.method == "HEAD" { &[] } else { response.body };
        let sending = async {
            self.stream.write_all(head.as_bytes()).await?;
            self.stream.write_all(body).await?;
            self.stream.shutdown().await
        };
        let reading_time = Duration::from_secs((body.len() / SLOWEST_READING) as u64);
        timeout(HANDSHAKE_TIME + reading_time, sending).await?
    }
}

/// A response that is being put together.
pub struct Response<'a> {
    /// The status line and the headers so far.
    head: String,
    body: &'a [u8],
}

impl<'a> Response<'a> {
    /// A response with a status such as `200 OK`, and a body.
    pub fn new(status: &str, content_type: &str, body: &'a [u8]) -> Self {
        Self { head: format!("HTTP/1.1 {status}\r\n"), body }
            .with("Content-Type", content_type)
            .with("Content-Length", &body.len().to_string())
    }

    /// A response whose body is for a person to read.
    pub fn text(status: &str, text: &'a str) -> Self {
        Self::new(status, "text/plain", text.as_bytes())
    }

    /// The response which says that the client's copy is still good.
    pub fn not_modified() -> Self {
        Self { head: "HTTP/1.1 304 Not Modified\r\n".to_owned(), body: &[] }
    }

    /// Adds a header. Nothing that a client sent may go into one.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.head += &format!("{name}: {value}\r\n");
        self
    }

    /// Lets a page of any origin read it.
    fn for_any_origin(self) -> Self {
        self.with("Vary", "Accept")
            .with("Access-Control-Allow-Origin", "*")
            .with("Access-Control-Allow-Headers", "*")
            .with("Access-Control-Allow-Methods", "GET, HEAD, OPTIONS")
    }
}
