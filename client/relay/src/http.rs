//! The HTTP request with which a connection starts, and the answers to one that wants no WebSocket.

use std::io::{self, Cursor, ErrorKind};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

use super::limits::information;

const LARGEST_HEAD: usize = 16 << 10;
const MOST_HEADERS: usize = 124;
const INFORMATION_TYPE: &str = "application/nostr+json";

/// A request whose head has been read.
pub struct Request {
    stream: TcpStream,
    /// All that has been read from the stream.
    bytes: Vec<u8>,
    method: String,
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
                let own = |header: &httparse::Header| {
                    (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                };
                let headers = head.headers.iter().map(own).collect();
                return Ok(Self { stream, bytes, method, headers });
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

    /// Answers with the information document if that is asked for, and otherwise with a line for a person.
    pub async fn answer(self) -> io::Result<()> {
        let wants_information = self.header("accept").to_lowercase().contains(INFORMATION_TYPE);
        match self.method.as_str() {
            "GET" | "HEAD" if wants_information => {
                self.respond("200 OK", INFORMATION_TYPE, &information().to_string()).await
            }
            "GET" | "HEAD" => {
                let text = "This is a Nostr relay for Fogbound. Name it with `fog host --relay`.\n";
                self.respond("200 OK", "text/plain", text).await
            }
            "OPTIONS" => self.respond("200 OK", "text/plain", "").await,
            _ => self.respond("501 Not Implemented", "text/plain", "").await,
        }
    }

    /// Answers that the client's address has too many connections.
    pub async fn turn_away(self) -> io::Result<()> {
        let text = "Your address has too many connections to this relay.\n";
        self.respond("429 Too Many Requests", "text/plain", text).await
    }

    /// Sends a response that a page of any origin may read, and hangs up.
    async fn respond(mut self, status: &str, content_type: &str, body: &str) -> io::Result<()> {
        let length = body.len();
        let body = if self.method == "HEAD" { "" } else { body };
        let response = format!(
            "HTTP/1.1 {status}\r\n\
             Content-Type: {content_type}\r\n\
             Content-Length: {length}\r\n\
             Vary: Accept\r\n\
             Access-Control-Allow-Origin: *\r\n\
             Access-Control-Allow-Headers: *\r\n\
             Access-Control-Allow-Methods: GET, HEAD, OPTIONS\r\n\
             Connection: close\r\n\
             \r\n\
             {body}"
        );
        self.stream.write_all(response.as_bytes()).await?;
        self.stream.shutdown().await
    }
}
